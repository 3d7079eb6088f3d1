import { takeTurns } from "../../escrow/in-turn.js";
import { isLarge, type Subject } from "../../gate/tasks/store/is-large.js";
import type { Database } from "../../store/database.js";
import { collectGarbage } from "../../verdict/memory/garbage.js";

/** Memory belongs to the process, and so does the turn. */
const inTurn = takeTurns();

/**
 * Does work that holds a large task in memory, while no other such work does, and then frees what it has left. Its
 * result must not refer to the task's bytes. Never call it under one of the gate's locks, or from such work.
 */
export function inLargeTurn<Result>(asker: string, work: () => Promise<Result>): Promise<Result> {
  // Each asker has one place in the line, so that many requests of one cannot keep the others waiting.
  return inTurn(`asker ${asker}`, () => inTurn("large", () => work().finally(collectGarbage)));
}

/** For work that opens a stored task. Only a large one waits for its turn. */
export async function withRoomFor<Result>(
  db: Database,
  asker: string,
  subject: Subject,
  work: () => Promise<Result>,
): Promise<Result> {
  return (await isLarge(db, subject)) ? inLargeTurn(asker, work) : work();
}
