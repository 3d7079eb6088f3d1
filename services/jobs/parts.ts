import type { Logger } from "pino";
import type { Escrow } from "../escrow/escrow.js";
import type { Gate } from "../gate/gate.js";
import type { TaskStore } from "../gate/tasks/interfaces.js";
import type { Journal } from "../journal/journal.js";
import type { Database } from "../store/database.js";
import type { Notifications } from "./notifications.js";

/** What `fixbond serve` has open. A function picks those that it needs. */
export interface Parts {
  readonly home: string;
  readonly db: Database;
  readonly notifications: Notifications;
  readonly journal: Journal;
  readonly gate: Gate;
  readonly escrow: Escrow;
  /** Any other secret is read through the gate. */
  readonly tasks: Pick<TaskStore, "openPublic" | "keepStatement" | "readStatement">;
  /** The service's own clock. Deadlines go by the escrow's. */
  readonly clock: () => Date;
  readonly log: Logger;
}
