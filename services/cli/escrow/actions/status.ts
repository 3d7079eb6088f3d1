import { existsSync } from "node:fs";
import { formatAmount } from "../../../escrow/amounts.js";
import type { Escrow } from "../../../escrow/escrow.js";
import { walletPath } from "../../../signing/wallets/wallet-store.js";
import { type Diagnostic, Refusal } from "../../../verdict/diagnostic.js";
import { openHome } from "../../home.js";
import { DEFAULT_WALLET } from "../../wallet/wallet-options.js";
import { walletAddress } from "../../wallet/open-wallet.js";
import { checkBeforeClaim, checkBeforeFunding } from "../check-before-paying.js";
import type { TrustOptions } from "../check-job-key.js";
import { type NamedJob, nameJob } from "../name-job.js";
import { nextSteps } from "../next-steps.js";
import { readAddress } from "../read-address.js";
import type { Report } from "../report.js";
import { requireJob } from "../send-for-job.js";
import type { SignedTerms } from "../terms-file.js";
import { type PartyOptions, withEscrow } from "../with-escrow.js";
import { describeJob } from "../words/describe-job.js";
import { describeNext } from "../words/describe-next.js";
import { ledgerName, moment, money, rows } from "../words/quantities.js";

export async function status(argument: string | undefined, options: PartyOptions & TrustOptions): Promise<Report> {
  if (argument !== undefined && !/^0x[0-9a-f]{40}$/i.test(argument.trim())) {
    const named = await nameJob(argument);
    return withEscrow(options, ({ escrow }) => jobStatus(escrow, named, options));
  }
  const account = argument === undefined ? await ownAddress(options) : readAddress(argument, "The account");
  return withEscrow(options, ({ escrow }) => accountStatus(escrow, account));
}

async function ownAddress(options: PartyOptions): Promise<string | undefined> {
  const home = openHome();
  const none = options.wallet === DEFAULT_WALLET && !existsSync(walletPath(home, DEFAULT_WALLET));
  return none ? undefined : walletAddress(home, options);
}

async function jobStatus(escrow: Escrow, named: NamedJob, options: TrustOptions): Promise<Report> {
  const { ledger } = escrow;
  const found = await escrow.job(named.job);
  if (!found && named.file) return offerStatus(escrow, named.id, named.file, options);
  const job = found ?? (await requireJob(escrow, named.job));
  const next = nextSteps(job);
  const claimable = next.steps.some(({ call }) => call === "claim");
  return {
    lines: [...describeJob(job.terms, job, ledger), "", ...describeNext(job, ledger)],
    json: { ledger, job, next },
    warnings: claimable ? await checkBeforeClaim({ escrow, home: openHome() }, job, options).catch(asWarning) : [],
  };
}

async function offerStatus(escrow: Escrow, id: string, file: SignedTerms, options: TrustOptions): Promise<Report> {
  const { ledger } = escrow;
  const { terms } = file;
  const now = await escrow.now();
  const warnings = await checkBeforeFunding({ escrow, home: openHome() }, file, options).catch(asWarning);
  const signed = !warnings.some(({ code }) => code === "NOT_SIGNED_BY_SERVICE" || code === "KEY_REVOKED");
  const fundable = signed && now < terms.fundBy;
  const next = fundable
    ? `Until ${moment(terms.fundBy, now)}, the client can fund it with ${money(terms.bounty, ledger)}.`
    : `It cannot be funded${signed ? `: the offer lapsed at ${moment(terms.fundBy, now)}` : ""}. Ask for new terms.`;
  return {
    lines: [...describeJob(terms, undefined, ledger), "", next],
    json: { ledger, job: { id, terms, state: "unfunded", now }, fundable },
    warnings,
  };
}

/** What would stop `fund` or `claim` is worth knowing beforehand, but does not stop a look at the job. */
function asWarning(error: unknown): Diagnostic[] {
  if (error instanceof Refusal) return [{ ...error.diagnostic, severity: "warning" }];
  throw error;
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
