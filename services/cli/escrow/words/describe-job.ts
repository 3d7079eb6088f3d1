import { jobId, PUBLIC_JOB, type Terms } from "../../../../verifier-js/format/terms.js";
import { describeDemand } from "../../../../verifier-js/words/isolation.js";
import type { JobReading, Ledger } from "../../../escrow/escrow.js";
import type { Hold } from "../../../escrow/job.js";
import { duration, ledgerName, money, rows } from "./quantities.js";

const HELD: Record<Hold, string> = {
  inconclusive: "the verdict is INCONCLUSIVE",
  dispute: "the verdict is disputed",
  freeze: "the service froze it",
  "untrusted-key": "the verdict's key is revoked, or did not sign the terms",
};

export function describeState({ state, hold, outcome }: JobReading): string {
  if (state === "held" && hold) return `held, because ${HELD[hold]}`;
  return state === "settled" ? `settled (${outcome})` : state;
}

/** A job's terms, and what has happened to it if it has been funded. */
export function describeJob(terms: Terms, job: JobReading | undefined, ledger: Ledger): string[] {
  const windows = (["claim", "submit", "verdict", "dispute", "review"] as const).map(
    (name) => `${name} ${duration(terms[`${name}Window`])}`,
  );
  return rows({
    Job: jobId(terms),
    State: job ? describeState(job) : "not funded",
    Ledger: ledgerName(ledger),
    Task: terms.task,
    Bounty: money(terms.bounty, ledger),
    Deposit: money(terms.deposit, ledger),
    Bond: `${money(terms.bond, ledger)}${job?.disputed ? ", paid" : ""}`,
    Windows: windows.join(", "),
    "Runs in": describeDemand(terms.isolation),
    Client: terms.client,
    Reviewer: terms.reviewer,
    Agent: job?.agent ?? (terms.invited === PUBLIC_JOB ? "none yet; open to all" : "none yet; by invitation"),
    Key: job && `${job.key}${job.keyRevoked ? ", revoked" : ""}`,
    Patch: job?.patch,
    Verdict: job?.verdict,
    Receipt: job?.receipt,
  });
}
