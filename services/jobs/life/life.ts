import type { Outcome } from "../../../verifier-js/format/decision.js";
import type { Verdict } from "../../../verifier-js/format/statement.js";
import type { Terms } from "../../../verifier-js/format/terms.js";
import type { Hold } from "../../escrow/job.js";
import type { JobState, JobSummary, JobView } from "../../wire/job.js";

export type Stage = NonNullable<JobSummary["stage"]>;

/** What the gate's own receipt says beside its verdict. */
export interface Finding {
  readonly reason: string;
  readonly counts: NonNullable<JobView["counts"]>;
}

/** All that changes in a job. */
export interface Life {
  readonly state: JobState;
  /** Set while the job is submitted, and only then. */
  readonly stage: Stage | null;
  /** When the present state ends, on the ledger's clock. */
  readonly deadline: number | null;
  /** The settlement key that signed the terms, as the ledger recorded it. */
  readonly key: string | null;
  readonly keyRevoked: boolean;
  readonly agent: string | null;
  readonly patch: string | null;
  readonly verdict: Verdict | null;
  readonly receipt: string | null;
  /** Null beside a verdict that the gate never signed. */
  readonly finding: Finding | null;
  readonly hold: Hold | null;
  readonly disputed: boolean;
  /** The hash of the reviewer's reason. */
  readonly decision: string | null;
  readonly outcome: Outcome | null;
}

export function newLife({ fundBy }: Terms): Life {
  return {
    ...{ state: "unfunded", stage: null, deadline: fundBy, key: null, keyRevoked: false, agent: null, patch: null },
    ...{ verdict: null, receipt: null, finding: null, hold: null, disputed: false, decision: null, outcome: null },
  };
}
