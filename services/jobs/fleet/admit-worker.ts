import { sql } from "kysely";
import { type Isolation, LEAST_ISOLATION, meetsIsolation } from "../../../verifier-js/format/isolation.js";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { inSeconds, type LeaseSettings } from "../queue/leases.js";
import type { FleetSettings } from "./offered-isolation.js";
import type {} from "./tables.js";

/**
 * Binds an account to the first sandbox that it names. Code that escaped a weak sandbox could read the worker's token,
 * and would otherwise only have to name a stronger one to be given the jobs that demand it.
 */
export async function admitWorker(
  db: Database,
  account: string,
  sandbox: Isolation,
  settings: LeaseSettings & FleetSettings,
): Promise<void> {
  const { minIsolation = LEAST_ISOLATION } = settings;
  if (!meetsIsolation(sandbox, minIsolation)) {
    const message = `This service runs code only in ${minIsolation} or stronger, and the worker has ${sandbox}.`;
    throw new Refusal("SANDBOX_BELOW_MINIMUM", message, { hint: `Start the worker with --sandbox ${minIsolation}.` });
  }
  let bound = await sandboxOfWorker(db, account);
  if (bound === undefined) {
    const first = db.insertInto("workers").values({ account, sandbox, present_until: sql<Date>`now()` });
    await first.onConflict((conflict) => conflict.doNothing()).execute();
    bound = await sandboxOfWorker(db, account);
  }
  if (bound === sandbox) return notePresence(db, account, settings);
  throw new Refusal("SANDBOX_CHANGED", `The account ${account} is bound to ${bound}, and the worker has ${sandbox}.`, {
    hint: "Ask the operator for a new worker's account: each sandbox needs its own.",
  });
}

export async function sandboxOfWorker(db: Database, account: string): Promise<Isolation | undefined> {
  return (await db.selectFrom("workers").select("sandbox").where("account", "=", account).executeTakeFirst())?.sandbox;
}

/** A worker calls at least once in each lease, and a restart should not turn clients away. Most calls write nothing. */
export async function notePresence(db: Database, account: string, { leaseSeconds }: LeaseSettings): Promise<void> {
  const seconds = Math.max(300, 3 * leaseSeconds);
  await db
    .updateTable("workers")
    .set({ present_until: inSeconds(seconds) })
    .where("account", "=", account)
    .where("present_until", "<", inSeconds(seconds - 10))
    .execute();
}
