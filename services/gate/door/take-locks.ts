import { takeTurns } from "../../escrow/in-turn.js";
import type { Database, Transaction } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { sha256 } from "../../verdict/tree/tree.js";
import { type Action, ACTIONS, targetOf } from "../actions/actions.js";
import { findTask } from "../records/uploaded-tasks.js";

export type Locked = <T>(action: Action, work: (tx: Transaction) => Promise<T>) => Promise<T>;

/** Work under a lock needs a second connection, for the shadow ledger. Lock holders must not use up the pool's ten. */
const LANES = 4;

/** Transactions in which no other gate, in any process, changes the records that an action's facts come from. */
export function takeLocks(db: Database): Locked {
  const inTurn = takeTurns();
  return async (action, work) => {
    const subject = await subjectOf(db, action);
    return inTurn(`${parseInt(sha256(subject).slice(0, 2), 16) % LANES}`, () =>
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
  const found = "job" in parameters ? await taskOfJob(db, parameters.job) : await findTask(db, parameters.task);
  return found ? `upload:${found.upload}` : targetOf(action);
}

function taskOfJob(db: Database, job: string): Promise<{ upload: string } | undefined> {
  const tasks = db.selectFrom("gate_terms").innerJoin("gate_tasks", "gate_tasks.task", "gate_terms.task");
  return tasks.select("upload").where("job", "=", job).executeTakeFirst();
}
