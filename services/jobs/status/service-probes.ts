import { sql } from "kysely";
import { hashPolicy, type PolicyFiles } from "../../gate/policy/files/policy-files.js";
import type { Parts } from "../parts.js";
import type { WorkQueue } from "../queue/open-queue.js";
import type { Probes } from "./readiness.js";
import type { KeyStatus } from "./watch-keys.js";

export interface Probed extends Pick<Parts, "db" | "escrow" | "gate"> {
  readonly queue: WorkQueue;
  readonly keys: () => Promise<KeyStatus>;
  readonly readPolicy: () => Promise<PolicyFiles>;
}

export function serviceProbes({ db, queue, escrow, gate, keys, readPolicy }: Probed): Probes {
  const answers = (asking: Promise<unknown>): Promise<boolean> => asking.then(() => true);
  return {
    database: () => answers(sql`select 1`.execute(db)),
    queue: () => answers(queue.check()),
    ledger: () => answers(escrow.now()),
    keys: async () => (await keys()).problem === undefined,
    // Otherwise the folder's policy was refused, and the service would not start again.
    policy: async () => hashPolicy(await readPolicy()) === gate.policy(),
  };
}
