import type { Generated } from "kysely";
import type { Isolation } from "../../../verifier-js/format/isolation.js";
import type {} from "../../store/database.js";
import type { Claim, Source, Stance, Tag } from "../../verdict/beliefs/belief.js";
import type { Cause, Expectation, Finding, Obstacle } from "../../verdict/challenge/challenge-run.js";

declare module "../../store/database.js" {
  interface Tables {
    /** `tag` and `confidence` are what the rules make of its observations. */
    beliefs: {
      id: Generated<string>;
      task: string;
      claim: Claim;
      /** A test's salted digest, a job's id, or empty. */
      subject: string;
      tag: Tag;
      confidence: number;
      observed_at: Date;
    };
    belief_observations: {
      id: Generated<string>;
      belief: string;
      source: Source;
      stance: Stance;
      observed_at: Date;
      /** This and the rest are null unless a challenge made it. */
      challenge: string | null;
      finding: Finding | null;
      runs: number | null;
      lapses: number | null;
      hash_seed: number | null;
    };
    /** One try at refuting a task's screening or, with `job`, a verdict. */
    challenges: {
      id: string;
      position: Generated<string>;
      pass: string;
      task: string;
      job: string | null;
      expected: Expectation;
      isolation: Isolation;
      created_at: Date;
      /** Null while it is open. */
      result: "confirmed" | "contradicted" | "unsure" | null;
      /** Why it is contradicted, or unsure. */
      reason: Cause | Obstacle | null;
    };
    challenge_attempts: {
      challenge: string;
      attempt: number;
      worker: string;
      sandbox: string;
      started_at: Date;
      ended_at: Date | null;
    };
    /** What a contradiction leaves to be done: for each job that rested on the belief, or else for the task. */
    corrections: {
      id: Generated<string>;
      challenge: string;
      job: string | null;
      /** What became of the job. Null until the erratum is made. */
      outcome: "frozen" | "settled" | "too_late" | "no_verdict" | null;
      erratum: string | null;
      failures: Generated<number>;
      /** By the database's clock. */
      due_at: Generated<Date>;
    };
  }
}
