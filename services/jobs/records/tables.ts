import type { ColumnType, Generated, JSONColumnType } from "kysely";
import type { Outcome } from "../../../verifier-js/format/decision.js";
import type { Terms } from "../../../verifier-js/format/terms.js";
import type {} from "../../store/database.js";
import type { JobEvent } from "../../wire/job.js";
import type { Finding, Life } from "../life/life.js";

interface JobsTable extends Omit<Life, "keyRevoked" | "finding"> {
  id: string;
  /** The order of creation, for paging. */
  seq: Generated<string>;
  ledger: string;
  terms: JSONColumnType<Terms>;
  signature: string;
  task: string;
  client: string;
  reviewer: string;
  public: boolean;
  created_at: Date;
  changed_at: Date;
  key_revoked: boolean;
  finding: ColumnType<Finding | null, string | null, string | null>;
  /** Rises with each change to the life, so that a driver does not overwrite a newer `due`. */
  version: Generated<number>;
  /** The ledger's time from which a driver should look at the job. */
  due: number | null;
  /** This and `retry_at` go by the database's clock, which all servers share. */
  leased_until: Date | null;
  /** How often in a row the present step has failed. */
  failures: Generated<number>;
  retry_at: Date | null;
}

declare module "../../store/database.js" {
  interface Tables {
    /** The records show everything that happened on `ledger` before its clock reached `time`. */
    ledger_cursors: { ledger: string; cursor: string | null; time: number };
    jobs: JobsTable;
    job_events: { id: Generated<string>; job: string; event: JSONColumnType<Omit<JobEvent, "id" | "job">> };
    /** A proof is worked out when it is first asked for. */
    job_invitations: { job: string; agent: string; proof: ColumnType<string[] | null, undefined, string> };
    /** The jobs that have a statement, which is in the task store. */
    job_disputes: { job: string };
    /** The jobs whose client has downloaded the fix. */
    job_fixes_fetched: { job: string };
    /** `file` is JSON, encrypted. */
    job_decisions: { job: string; outcome: Outcome; reason: string; file: Buffer };
  }
}
