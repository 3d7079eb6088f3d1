import { takeTurns } from "../../escrow/in-turn.js";

const inTurn = takeTurns();

/** For work that holds a whole task in memory. The memory is the process's, and so is this queue. */
export function oneAtATime<T>(work: () => Promise<T>): Promise<T> {
  return inTurn("task", work);
}
