import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import type { Terms } from "../../../verifier-js/format/terms.js";
import type { Call, JobCall } from "../../escrow/calls.js";
import type { Escrow, JobReading, Sent } from "../../escrow/escrow.js";
import { EscrowRefusal } from "../../escrow/refusals.js";
import { nextSteps } from "./next-steps.js";
import type { Report } from "./report.js";
import type { Party } from "./with-escrow.js";
import { describeState } from "./words/describe-job.js";
import { describeNext } from "./words/describe-next.js";
import { rows } from "./words/quantities.js";

export const REPEAT = "This was done before, so nothing was sent or paid again.";

export async function requireJob(escrow: Escrow, job: string | Terms): Promise<JobReading> {
  const found = await escrow.job(job);
  if (!found) throw new EscrowRefusal("JOB_NOT_FOUND");
  return found;
}

/**
 * Sends a call that can take effect only once in a job's life. Its key comes from its content, so running the command
 * again gives the first result. `done` says that the ledger showed such a call's effect beforehand.
 */
export async function sendForJob(
  party: Party,
  call: JobCall | Extract<Call, { type: "fund" }>,
  done: boolean,
  describe: (job: JobReading) => string[],
): Promise<Report> {
  const terms = call.type === "fund" ? call.terms : call.job;
  const key = `${call.type}:${sha256Hex(canonicalBytes({ ...call, label: "" }))}`;
  const sent = await party.escrow.send(party.wallet, call, key);
  const job = await requireJob(party.escrow, terms);
  return jobReport(party, job, sent, done, describe(job));
}

export function jobReport(party: Party, job: JobReading, sent: Sent, repeat: boolean, did: string[]): Report {
  const { ledger } = party.escrow;
  const facts = rows({ Job: job.id, State: describeState(job), Sent: sent.transaction });
  return {
    lines: [...(repeat ? [REPEAT] : []), ...did, "", ...facts, "", ...describeNext(job, ledger)],
    json: { ledger, wallet: party.wallet.address, repeat, ...sent, job, next: nextSteps(job) },
  };
}

/** What putting money up comes to on this ledger. */
export function putUp({ escrow, wallet }: Party, what: string): string {
  return escrow.ledger.kind === "shadow"
    ? `${wallet.address} pledged ${what}. In shadow mode no money moves.`
    : `${wallet.address} paid ${what} into escrow.`;
}
