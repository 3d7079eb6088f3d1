import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import type { Journal } from "../../journal/journal.js";
import type { Database, Tables } from "../../store/database.js";
import type { Finding } from "../second-check/second-check.js";
import type {} from "./tables.js";

export type Recorded = Pick<Tables["gate_second_checks"], "channel" | "opinion" | "verdict" | "reason">;

/** Stores answers about a receipt. Each channel that did not agree is a security event. */
export function recordAnswers(
  { db, journal, clock }: { db: Database; journal: Journal; clock: () => Date },
  { job, receipt, policy }: { job: string; receipt: string; policy: string | null },
  answers: readonly Recorded[],
): Promise<void> {
  return db.transaction().execute(async (tx) => {
    const rows = answers.map(({ channel, opinion, verdict, reason }) => ({ channel, opinion, verdict, reason }));
    const about = { job, receipt, answered_at: clock() };
    await tx
      .insertInto("gate_second_checks")
      .values(rows.map((row) => ({ ...row, ...about })))
      .execute();
    for (const { channel, opinion, verdict, reason } of rows) {
      if (opinion === "agree" || channel === "verdict") continue;
      await journal.appendIn(tx, {
        event_type: "security",
        actor_id: "gate",
        action_type: "second_check",
        target_resource: `job:${job}`,
        // The journal is public, and a model's reason can quote the patch.
        parameters: { receipt, channel, verdict, reason: sha256Hex(reason) },
        decision: opinion,
        policy_version: policy,
      });
    }
  });
}

/** Newest first. */
export function answersOn(db: Database, job: string): Promise<(Recorded & { receipt: string })[]> {
  return db.selectFrom("gate_second_checks").selectAll().where("job", "=", job).orderBy("id", "desc").execute();
}

/** A disagreement with a job's verdict is final, or asking again until a model gives way would undo it. */
export function isDisagreement({ channel, opinion }: Recorded): boolean {
  return channel === "verdict" && opinion === "disagree";
}

/** The second check's word on a receipt. Once that is `signed`, it includes the check of the signature. */
export async function opinionOn(
  db: Database,
  { job, receipt, signed }: { job: string; receipt: string; signed: boolean },
): Promise<Pick<Finding, "opinion" | "verdict">> {
  const answers = await answersOn(db, job);
  const latest = (channel: string): Recorded | undefined =>
    answers.find((answer) => answer.receipt === receipt && answer.channel === channel);
  const opinions = ["verdict", ...(signed ? ["signature"] : [])].map((channel) => latest(channel)?.opinion);
  const verdict = latest("verdict")?.verdict ?? "NONE";
  if (answers.some(isDisagreement) || opinions.includes("disagree")) return { opinion: "disagree", verdict };
  return { opinion: opinions.every((opinion) => opinion === "agree") ? "agree" : "unsure", verdict };
}
