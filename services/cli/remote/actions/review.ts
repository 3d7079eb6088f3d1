import type { Outcome } from "../../../../verifier-js/format/decision.js";
import { allowedNetwork } from "../../../escrow/chain/networks.js";
import { EscrowRefusal } from "../../../escrow/refusals.js";
import { unpackTo } from "../../../verdict/archive/unpack-to.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { readReason, signDecision, type SigningOptions } from "../../escrow/decision-file.js";
import type { Report } from "../../escrow/report.js";
import { moment, money } from "../../escrow/words/quantities.js";
import { openHome } from "../../home.js";
import { openWallet } from "../../wallet/open-wallet.js";
import { checkJob, readJob } from "../checks/check-job.js";
import { listing, type ListOptions } from "../listing.js";
import type { Server } from "../open-server.js";
import { ownWallet, type OwnWalletOptions, provedAddress } from "../own-wallet.js";
import { describeHold } from "../words/describe-hold.js";
import { describeSteps } from "../words/describe-view.js";

interface DecideOptions extends OwnWalletOptions, SigningOptions {
  readonly outcome: Outcome;
  readonly reason?: string;
  readonly reasonFile?: string;
  readonly receipt?: string;
}

export async function list({ client }: Server, options: ListOptions): Promise<Report> {
  const { ledger, now } = await client.getService();
  return listing((page) => client.listHolds(page), options, {
    columns: {
      JOB: ({ id }) => id,
      HOLD: ({ hold }) => hold,
      BOUNTY: ({ terms }) => money(terms.bounty, ledger),
      DEADLINE: ({ deadline }) => (deadline === null ? null : moment(deadline, now)),
      TITLE: ({ title }) => title,
    },
    empty: "No job is held for you.",
    next: "fixbond review show JOB",
  });
}

export async function show({ client }: Server, job: string): Promise<Report> {
  const [{ ledger }, hold] = await Promise.all([client.getService(), client.getHold({ job })]);
  checkJob(hold.job, job, ledger);
  return { lines: describeHold(hold, ledger), json: hold };
}

export async function fetchHold({ client }: Server, job: string, { out }: { out: string }): Promise<Report> {
  await unpackTo(await client.downloadHold({ job }), out);
  const lines = [
    `The held job is in ${out}. It holds the hidden tests and the agent's patch: show it to neither party.`,
    `Next: ${out}/README.md says how to replay it.`,
  ];
  return { lines, json: { job, folder: out } };
}

export async function decide({ client }: Server, id: string, options: DecideOptions): Promise<Report> {
  const { outcome } = options;
  const reasonText = await readReason(options);
  const [service, account] = await Promise.all([client.getService(), client.getAccount()]);
  const { terms, receipt, state, decision: earlier } = await readJob(client, id, service);
  // Nothing is signed for a job that is not held: such a signature would wait for anyone to use if a hold came.
  const repeat = earlier?.outcome === outcome && earlier.reasonText === reasonText;
  if (receipt === null || (state !== "held" && !repeat)) throw new EscrowRefusal("WRONG_STATE", state);
  if (options.receipt !== undefined && options.receipt !== receipt) {
    throw new Refusal("DECISION_MISMATCH", `The job's receipt is ${receipt}, not ${options.receipt}.`);
  }
  if (terms.chainId !== 0) allowedNetwork(terms.chainId);

  const home = openHome();
  const wallet = await openWallet(home, await ownWallet(provedAddress(account), options));
  const { decision, path } = await signDecision(
    { home, wallet },
    terms,
    { job: id, receipt, outcome, reasonText },
    options,
  );
  const job = checkJob(await client.postDecision({ job: id, body: decision }), id, service.ledger);
  const lines = [`Decided: ${outcome}. Your signed decision is in ${path}.`, ...describeSteps(job, service.ledger)];
  return { lines, json: { job, decision, path } };
}
