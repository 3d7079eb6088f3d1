import type { Journal } from "../../journal/journal.js";
import { parseAddress } from "../../escrow/calls.js";
import type { Database } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { MAX_ADDRESSES, NO_ADDRESS } from "../actions/value-types.js";
import type {} from "./tables.js";

export async function readRoster(db: Database): Promise<string[]> {
  return (await db.selectFrom("gate_roster").select("reviewer").execute()).map(({ reviewer }) => reviewer).sort();
}

/** Adds or removes a reviewer, with a journal entry. Returns whether that changed anything. Signed terms stand. */
export function changeRoster(
  db: Database,
  journal: Journal,
  { change, reviewer, actor }: { change: "add" | "remove"; reviewer: string; actor: string },
): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    await lockUntilEnd(tx, "roster");
    const roster = await readRoster(tx);
    if (roster.includes(parseAddress(reviewer)) === (change === "add")) return false;
    if (change === "remove") await tx.deleteFrom("gate_roster").where("reviewer", "=", reviewer).execute();
    else if (reviewer === NO_ADDRESS) throw new Refusal("ZERO_ADDRESS", "The zero address cannot be a reviewer.");
    else if (roster.length < MAX_ADDRESSES) await tx.insertInto("gate_roster").values({ reviewer }).execute();
    else throw new Refusal("ROSTER_FULL", `The roster has ${MAX_ADDRESSES} reviewers.`, { hint: "Remove one first." });
    const what = { action_type: `roster.${change}`, target_resource: `reviewer:${reviewer}` };
    await journal.appendIn(tx, { event_type: "roster", actor_id: actor, ...what, decision: "allow" });
    return true;
  });
}

export async function addressOfAccount(db: Database, actor: string): Promise<string | undefined> {
  return (await db.selectFrom("gate_accounts").select("address").where("actor", "=", actor).executeTakeFirst())
    ?.address;
}

/** Records the wallet that an account has proved. Checking the proof is the caller's work. */
export async function setAddressOfAccount(db: Database, actor: string, address: string): Promise<void> {
  await db
    .insertInto("gate_accounts")
    .values({ actor, address: parseAddress(address) })
    .onConflict((conflict) => conflict.column("actor").doUpdateSet({ address }))
    .execute();
}
