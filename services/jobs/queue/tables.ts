import type { Generated } from "kysely";
import type { Isolation } from "../../../verifier-js/format/isolation.js";
import type { Work } from "./work.js";

/** A row for as long as the work is wanted. Its times are the database's, which every process shares. */
export interface WorkTable {
  kind: Work["kind"];
  id: string;
  /** Spent work has had its attempts, and is about to be abandoned. */
  state: Generated<"waiting" | "leased" | "spent">;
  /** The weakest sandbox that may have it. */
  isolation: Generated<Isolation>;
  /** The task's owner, or the job's agent. */
  party: string | null;
  /** Lower turns go first. A party's pieces have one each, so its backlog is spread among everyone else's work. */
  turn: Generated<string>;
  requested_at: Generated<Date>;
  /** When a lease ends, or else when the pause after a setback does. */
  due_at: Generated<Date>;
  /** How often the material was handed out. */
  attempts: Generated<number>;
  /** How many attempts ended in a sandbox fault. */
  faults: Generated<number>;
  /** How many leases ended without a result, for whatever reason. */
  setbacks: Generated<number>;
  lease: string | null;
  worker: string | null;
}

declare module "../../store/database.js" {
  interface Tables {
    work: WorkTable;
    queue_logins: { role: string; password: string };
  }
}
