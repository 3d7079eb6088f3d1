import type { Caller } from "../caller.js";
import type { JobRecord } from "./job-record.js";

type Job = Pick<
  JobRecord,
  "state" | "public" | "client" | "reviewer" | "agent" | "key" | "keyRevoked" | "verdict" | "finding" | "outcome"
>;

/** What a caller is to a job. `agent` has claimed it, and a `contender` is an agent who is free to. */
export type Standing = "operator" | "client" | "reviewer" | "agent" | "contender" | "onlooker";

/** Undefined for whoever may not know that the job exists. A party is the account of that role with that wallet. */
export function standingOf(job: Job, caller: Caller | undefined, invited: boolean): Standing | undefined {
  const [role, address] = [caller?.role, caller?.address ?? undefined];
  if (role === "operator") return role;
  if (role === "client" && address === job.client) return role;
  // Until they are funded, terms are only an offer to their client.
  if (job.key === null) return undefined;
  if ((role === "reviewer" || role === "agent") && address === job[role]) return role;
  if (!job.public && !(invited && role === "agent")) return undefined;
  const claimable = job.state === "open" && !job.keyRevoked && address !== job.client && address !== job.reviewer;
  return role === "agent" && claimable ? "contender" : "onlooker";
}

/** The patch becomes the client's with a posted PASS, or when the reviewer pays. */
function fixIsDelivered({ verdict, outcome }: Job): boolean {
  return verdict === "PASS" || outcome === "pay";
}

/** What each standing gets beyond the job, its bug report and its events. */
export const MAY = {
  readInvited: (who) => who === "client" || who === "operator",
  // An agent risks a deposit, so it sees the code before it claims.
  download: (who) => who === "client" || who === "agent" || who === "contender",
  // Others wait until it is posted: a PASS that never gets there would tell the client of a fix that is not theirs.
  readReceipt: (who, job) =>
    who === "agent" || who === "operator" || job.finding !== null || (who === "reviewer" && job.state === "held"),
  downloadFix: (who, job) => who === "client" && fixIsDelivered(job),
  // The reviewer's words can quote the patch.
  readDecision: (who, job) => who === "agent" || who === "reviewer" || (who === "client" && fixIsDelivered(job)),
} satisfies Record<string, (who: Standing, job: Job) => boolean>;
