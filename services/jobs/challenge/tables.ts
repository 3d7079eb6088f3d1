import type { Generated } from "kysely";
import type {} from "../../gate/records/belief-tables.js";
import type {} from "../../store/database.js";

declare module "../../store/database.js" {
  interface Tables {
    /** One row: when the last scheduled pass was due or, before the first, when the schedule began. */
    challenge_schedule: { since: Date };
    challenge_passes: {
      id: string;
      position: Generated<string>;
      /** An operator's account, or null for the schedule. */
      asked_by: string | null;
      /** Seconds of workers' time. */
      budget: number;
      /** The one task, by its digest, and the one job that it is limited to. */
      task: string | null;
      job: string | null;
      started_at: Date;
      ended_at: Date | null;
      /** How many challenges the budget had no room for. */
      left_over: number | null;
    };
  }
}
