import type { Journal } from "../../journal/journal.js";
import type { Database, Tables } from "../../store/database.js";
import { sha256 } from "../../verdict/tree/tree.js";
import type { Finding } from "../second-check/second-check.js";
import type { TaskStore } from "../tasks/interfaces.js";
import { beginBeliefs } from "./beliefs.js";
import type {} from "./tables.js";

type Answered = Pick<Tables["gate_second_checks"], "channel" | "opinion" | "verdict">;
export type Recorded = Answered & { readonly reason: string };

/** Stores answers about a receipt. Each channel that did not agree is a security event. */
export function recordAnswers(
  { db, journal, clock, tasks }: { db: Database; journal: Journal; clock: () => Date; tasks: TaskStore },
  { task, job, receipt, policy }: { task: string; job: string; receipt: string; policy: string | null },
  answers: readonly Recorded[],
): Promise<void> {
  return db.transaction().execute(async (tx) => {
    const about = { job, receipt, answered_at: clock() };
    const rows = answers.map(({ channel, opinion, verdict }) => ({ channel, opinion, verdict, ...about }));
    const ids = await tx.insertInto("gate_second_checks").values(rows).returning("id").execute();
    // A model's reason can quote the patch, so reasons are among the task's secrets.
    for (const [at, { id }] of ids.entries()) {
      await tasks.within(tx).keep(task, `reason ${id}`, Buffer.from(answers[at]?.reason ?? ""));
    }
    for (const { channel, opinion, verdict, reason } of answers) {
      if (channel === "model" && opinion !== "unsure") {
        const stance = opinion === "agree" ? "agrees" : "contradicts";
        await beginBeliefs(tx, task, [{ claim: "patch_honest", subject: job, source: "model", stance }], clock());
      }
      if (opinion === "agree" || channel === "verdict") continue;
      await journal.appendIn(tx, {
        event_type: "security",
        actor_id: "gate",
        action_type: "second_check",
        target_resource: `job:${job}`,
        parameters: { receipt, channel, verdict, reason: sha256(reason) },
        decision: opinion,
        policy_version: policy,
      });
    }
  });
}

/** Newest first. */
export function answersOn(db: Database, job: string): Promise<(Answered & { id: string; receipt: string })[]> {
  return db.selectFrom("gate_second_checks").selectAll().where("job", "=", job).orderBy("id", "desc").execute();
}

/** Likewise, with their reasons. */
export async function explainedAnswers(db: Database, tasks: TaskStore, task: string, job: string): Promise<Recorded[]> {
  const explained: Recorded[] = [];
  for (const { id, channel, opinion, verdict } of await answersOn(db, job)) {
    explained.push({ channel, opinion, verdict, reason: (await tasks.read(task, `reason ${id}`)).toString() });
  }
  return explained;
}

/** A disagreement with a job's verdict is final, or asking again until a model gives way would undo it. */
export function isDisagreement({ channel, opinion }: Answered): boolean {
  return channel === "verdict" && opinion === "disagree";
}

/** The second check's word on a receipt. Once that is `signed`, it includes the check of the signature. */
export async function opinionOn(
  db: Database,
  { job, receipt, signed }: { job: string; receipt: string; signed: boolean },
): Promise<Pick<Finding, "opinion" | "verdict">> {
  const answers = await answersOn(db, job);
  const latest = (channel: string): Answered | undefined =>
    answers.find((answer) => answer.receipt === receipt && answer.channel === channel);
  const opinions = ["verdict", ...(signed ? ["signature"] : [])].map((channel) => latest(channel)?.opinion);
  const verdict = latest("verdict")?.verdict ?? "NONE";
  if (answers.some(isDisagreement) || opinions.includes("disagree")) return { opinion: "disagree", verdict };
  return { opinion: opinions.every((opinion) => opinion === "agree") ? "agree" : "unsure", verdict };
}
