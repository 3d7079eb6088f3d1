import { sql } from "kysely";
import { type Isolation, ISOLATIONS, LEAST_ISOLATION, meetsIsolation } from "../../../verifier-js/format/isolation.js";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type {} from "./tables.js";

export interface FleetSettings {
  /** No worker with a weaker sandbox is given anything, not even a screening. */
  readonly minIsolation?: Isolation;
}

/** The demands that a worker who is present meets. */
export async function staffedIsolation(db: Database): Promise<Isolation[]> {
  const present = db.selectFrom("workers").where("present_until", ">", sql<Date>`now()`);
  const workers = await present.select("sandbox").distinct().execute();
  return ISOLATIONS.filter((demand) => workers.some(({ sandbox }) => meetsIsolation(sandbox, demand)));
}

/** What terms may demand now. The weakest demands nothing, so a service whose workers are all away still offers it. */
export async function offeredIsolation(db: Database, settings: FleetSettings): Promise<Isolation[]> {
  const offered = new Set([LEAST_ISOLATION, ...(await staffedIsolation(db))]);
  return [...offered].filter((demand) => meetsIsolation(demand, settings.minIsolation ?? LEAST_ISOLATION));
}

/** The demand that terms get, which is never below the service's minimum. It throws if no worker would meet it. */
export async function requireOffered(
  db: Database,
  asked: Isolation | undefined,
  { minIsolation = LEAST_ISOLATION }: FleetSettings,
): Promise<Isolation> {
  const demand = asked && meetsIsolation(asked, minIsolation) ? asked : minIsolation;
  if (demand === LEAST_ISOLATION || (await staffedIsolation(db)).includes(demand)) return demand;
  throw new Refusal("ISOLATION_UNAVAILABLE", `No worker of this service has ${demand} or a stronger sandbox now.`, {
    hint: "A patch could not be judged. Demand less, or ask the operator to start such a worker.",
    path: "isolation",
  });
}
