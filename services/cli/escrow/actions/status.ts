import { existsSync } from "node:fs";
import { formatAmount } from "../../../escrow/amounts.js";
import type { Escrow } from "../../../escrow/escrow.js";
import { walletPath } from "../../../signing/wallets/wallet-store.js";
import { openHome } from "../../home.js";
import { DEFAULT_WALLET } from "../../wallet/wallet-options.js";
import { walletAddress } from "../../wallet/open-wallet.js";
import { type NamedJob, nameJob } from "../name-job.js";
import { nextSteps } from "../next-steps.js";
import { readAddress } from "../read-address.js";
import { type Report, warning } from "../report.js";
import { requireJob } from "../send-for-job.js";
import { type SignedTerms, signerOfTerms } from "../terms-file.js";
import { termsWarnings } from "../terms-warnings.js";
import { type PartyOptions, withEscrow } from "../with-escrow.js";
import { describeJob } from "../words/describe-job.js";
import { describeNext } from "../words/describe-next.js";
import { ledgerName, moment, money, rows } from "../words/quantities.js";

export async function status(argument: string | undefined, options: PartyOptions): Promise<Report> {
  if (argument !== undefined && !/^0x[0-9a-f]{40}$/i.test(argument.trim())) {
    const named = await nameJob(argument);
    return withEscrow(options, ({ escrow }) => jobStatus(escrow, named));
  }
  const account = argument === undefined ? await ownAddress(options) : readAddress(argument, "The account");
  return withEscrow(options, ({ escrow }) => accountStatus(escrow, account));
}

async function ownAddress(options: PartyOptions): Promise<string | undefined> {
  const home = openHome();
  const none = options.wallet === DEFAULT_WALLET && !existsSync(walletPath(home, DEFAULT_WALLET));
  return none ? undefined : walletAddress(home, options);
}

async function jobStatus(escrow: Escrow, named: NamedJob): Promise<Report> {
  const { ledger } = escrow;
  const found = await escrow.job(named.job);
  if (!found && named.file) return offerStatus(escrow, named.id, named.file);
  const job = found ?? (await requireJob(escrow, named.job));
  return {
    lines: [...describeJob(job.terms, job, ledger), "", ...describeNext(job, ledger)],
    json: { ledger, job, next: nextSteps(job) },
    warnings: job.state === "open" ? termsWarnings(job.terms) : [],
  };
}

async function offerStatus(escrow: Escrow, id: string, file: SignedTerms): Promise<Report> {
  const { ledger } = escrow;
  const { terms } = file;
  const [now, { settlementKey }] = [await escrow.now(), await escrow.keys()];
  const signed = signerOfTerms(file) === settlementKey && !(await escrow.isRevoked(settlementKey));
  const fundable = signed && now < terms.fundBy;
  const message = "The ledger's settlement key did not sign these terms, or it has been revoked.";
  const next = fundable
    ? `Until ${moment(terms.fundBy, now)}, the client can fund it with ${money(terms.bounty, ledger)}.`
    : `It cannot be funded${signed ? `: the offer lapsed at ${moment(terms.fundBy, now)}` : ""}. Ask for new terms.`;
  return {
    lines: [...describeJob(terms, undefined, ledger), "", next],
    json: { ledger, job: { id, terms, state: "unfunded", now }, fundable },
    warnings: [...(signed ? [] : [warning("NOT_SIGNED_BY_SERVICE", message)]), ...termsWarnings(terms)],
  };
}

async function accountStatus(escrow: Escrow, account: string | undefined): Promise<Report> {
  const { ledger } = escrow;
  const [now, keys] = [await escrow.now(), await escrow.keys()];
  const keyRevoked = await escrow.isRevoked(keys.settlementKey);
  const balances = account === undefined ? null : await escrow.balances(account);
  const lines = rows({
    Account: account,
    Credit: balances && `${money(balances.credit, ledger)}${balances.credit === "0" ? "" : ", ready to withdraw"}`,
    Tokens: balances?.tokens && money(balances.tokens, ledger),
    Gas: balances?.gas && `${formatAmount(balances.gas, { decimals: 18 })} ETH`,
    Ledger: ledgerName(ledger),
    Token: `${ledger.token.symbol}, ${ledger.token.address}`,
    Key: `${keys.settlementKey}${keyRevoked ? ", revoked" : ""}`,
    "Key admin": keys.keyAdmin,
    Time: moment(now),
  });
  return { lines, json: { ledger, now, ...keys, keyRevoked, account: account ?? null, balances } };
}
