import { type DecisionFile, decisionOf, type Outcome } from "../../../../verifier-js/format/decision.js";
import { allowedNetwork } from "../../../escrow/chain/networks.js";
import type { JobReading } from "../../../escrow/escrow.js";
import { EscrowRefusal } from "../../../escrow/refusals.js";
import { outcomeOfVerdict } from "../../../escrow/shadow/money.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { openHome } from "../../home.js";
import { readFileStart } from "../../verify/read-file-start.js";
import { openWallet } from "../../wallet/open-wallet.js";
import { parseDecisionFile, readReason, signDecision, type SigningOptions } from "../decision-file.js";
import { nameJob } from "../name-job.js";
import type { Report } from "../report.js";
import { requireJob, sendForJob } from "../send-for-job.js";
import { asParty, type Party, type PartyOptions, withEscrow } from "../with-escrow.js";
import { stakes } from "../words/describe-next.js";
import { moment } from "../words/quantities.js";

interface DecideOptions extends PartyOptions, SigningOptions {
  readonly reason?: string;
  readonly reasonFile?: string;
  readonly signOnly?: boolean;
  readonly receipt?: string;
  readonly post?: string;
}

export async function decide(
  argument: string | undefined,
  outcome: Outcome | undefined,
  options: DecideOptions,
): Promise<Report> {
  if (options.post !== undefined && outcome === undefined) return postFile(options.post, argument, options);
  if (options.post !== undefined || argument === undefined || outcome === undefined) {
    throw new Refusal("USAGE", "Give a job and an outcome, or else a signed decision with --post.", {
      hint: "Add --help to see how the command is used.",
    });
  }
  const named = await nameJob(argument);
  const unsigned = { job: named.id, outcome, reasonText: await readReason(options) };
  const asked = options.receipt === undefined ? undefined : readReceiptId(options.receipt);
  if (!options.signOnly) {
    return asParty(options, async (party) => {
      const job = await requireJob(party.escrow, named.job);
      // A repeat signs the same decision again, and finds its first result.
      const receipt = receiptOf(job, asked, job.hold !== null && job.outcome === outcome);
      const { decision, path } = await signDecision(party, job.terms, { ...unsigned, receipt }, options);
      return post(party, job, decision, path);
    });
  }
  const home = openHome();
  const wallet = await openWallet(home, options);
  const { terms, receipt, deadline } =
    named.file && asked
      ? { terms: named.file.terms, receipt: asked, deadline: null }
      : await withEscrow(options, async ({ escrow }) => {
          const job = await requireJob(escrow, named.job);
          return { ...job, receipt: receiptOf(job, asked, false) };
        });
  if (terms.chainId !== 0) allowedNetwork(terms.chainId);
  const { decision, path } = await signDecision({ home, wallet }, terms, { ...unsigned, receipt }, options);
  const lines = [
    `${wallet.address} signed the decision to ${outcome}, in ${path}. No money moves until it is posted.`,
    `Anyone can post it with \`fixbond escrow decide --post\`, ${deadline ? `until ${moment(deadline)}` : "while the job is held"}.`,
  ];
  return { lines, json: { wallet: wallet.address, posted: false, decision, path } };
}

async function postFile(path: string, argument: string | undefined, options: PartyOptions): Promise<Report> {
  const decision = parseDecisionFile(await readFileStart(path, "the decision"), path);
  const named = await nameJob(argument ?? decision.job);
  if (named.id !== decision.job) throw mismatch("The decision is about another job.");
  return asParty(options, async (party) => {
    const job = await requireJob(party.escrow, named.job);
    receiptOf(job, decision.receipt, job.state === "settled");
    return post(party, job, decision, path);
  });
}

async function post(party: Party, before: JobReading, decision: DecisionFile, path: string): Promise<Report> {
  const { outcome, reason } = decisionOf(decision);
  const call = { type: "decide", job: before.terms, outcome, reason, signature: decision.signature } as const;
  const report = await sendForJob(party, call, before.state === "settled", (job) => [
    `Decided: the reviewer, ${job.terms.reviewer}, chose to ${outcome}. The signed decision is in ${path}.`,
    ...stakes(job, outcome, party.escrow.ledger, outcome === outcomeOfVerdict(job.verdict)),
  ]);
  return { ...report, json: { ...report.json, posted: true, decision, path } };
}

/** Nothing is signed for a job that is not held: such a signature would wait for anyone to use if a hold came. */
function receiptOf(job: JobReading, asked: string | undefined, mayBeRepeat: boolean): string {
  if (job.receipt === null || (job.state !== "held" && !mayBeRepeat)) throw new EscrowRefusal("WRONG_STATE", job.state);
  if (job.deadline !== null && job.now >= job.deadline) throw new EscrowRefusal("TOO_LATE", job.deadline);
  if (asked !== undefined && asked !== job.receipt)
    throw mismatch(`The job's receipt is ${job.receipt}, not ${asked}.`);
  return job.receipt;
}

function readReceiptId(text: string): string {
  const [, id] = /^(?:0x)?([0-9a-f]{64})$/.exec(text.trim().toLowerCase()) ?? [];
  if (id !== undefined) return id;
  throw new Refusal("USAGE", "--receipt takes a receipt's id: 64 hex digits.", { hint: "`fixbond verify` shows it." });
}

function mismatch(message: string): Refusal {
  return new Refusal("DECISION_MISMATCH", message, { hint: "Check that this is the right job and file." });
}
