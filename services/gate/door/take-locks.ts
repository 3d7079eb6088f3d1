import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import { takeTurns } from "../../escrow/in-turn.js";
import type { Database, Transaction } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { type Action, ACTIONS, targetOf } from "../actions/actions.js";
import { findTerms } from "../records/jobs.js";
import { findTask } from "../records/uploaded-tasks.js";

export type Locked = <T>(action: Action, work: (tx: Transaction) => Promise<T>) => Promise<T>;

/** Work under a lock needs a second connection, for the shadow ledger. Lock holders must not use up the pool's ten. */
const LANES = 4;

/** Transactions in which no other gate, in any process, changes the records that an action's facts come from. */
export function takeLocks(db: Database): Locked {
  const inTurn = takeTurns();
  return async (action, work) => {
    const subject = await subjectOf(db, action);
    return inTurn(`${parseInt(sha256Hex(subject).slice(0, 2), 16) % LANES}`, () =>
      db.transaction().execute(async (tx) => {
        await lockUntilEnd(tx, `gate ${subject}`);
        const hasQuota = "actorActionsLastHour" in ACTIONS[action.type].facts;
        if (hasQuota) await lockUntilEnd(tx, `gate actor:${action.context.actor}`);
        return work(tx);
      }),
    );
  };
}

/** A job takes its task's lock, because erasing and the count of judged submissions span a task's jobs. */
async function subjectOf(db: Database, action: Action): Promise<string> {
  const { parameters } = action;
  if ("upload" in parameters) return `upload:${parameters.upload}`;
  const task = "job" in parameters ? (await findTerms(db, parameters.job))?.task : parameters.task;
  const found = task === undefined ? undefined : await findTask(db, task);
  return found ? `upload:${found.upload}` : targetOf(action);
}
