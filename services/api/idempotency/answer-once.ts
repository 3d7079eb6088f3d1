import { createHash, createHmac, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Parts } from "../../jobs/parts.js";
import { openSecretBox } from "../../jobs/secret-box.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { TryLater } from "../try-later.js";
import { type Attempt, endAttempt, findKey, leaseKey, renewLease } from "./key-records.js";

const POLL_MS = 100;

export interface Write {
  readonly account: string;
  readonly key: string;
  /** All that makes this request what it is. */
  readonly content: readonly (string | Uint8Array)[];
  readonly perform: (session: string) => Promise<string>;
}

export type AnswerOnce = (write: Write) => Promise<{ readonly text: string; readonly replayed: boolean }>;

/** Only a success is kept. After a refusal or a crash the request is performed again, in the first attempt's session. */
export function answerOnce(
  { db, clock, home }: Pick<Parts, "db" | "clock" | "home">,
  { leaseMs }: { leaseMs: number },
): AnswerOnce {
  // A stalled process may miss a renewal, but it still knows what it is at work on.
  const underWay = new Set<string>();

  async function whileLeased(
    attempt: Attempt,
    perform: () => Promise<string>,
    seal: (text: string) => Buffer,
  ): Promise<string> {
    const renewing = setInterval(() => void renewLease(db, attempt, leaseMs).catch(() => undefined), leaseMs / 4);
    let answer: Buffer | null = null;
    underWay.add(attempt.id);
    try {
      const text = await perform();
      answer = seal(text);
      return text;
    } finally {
      clearInterval(renewing);
      // The caller is better served by the answer than by this failure, which leaves things as a crash would.
      await endAttempt(db, attempt, answer).catch(() => undefined);
      underWay.delete(attempt.id);
    }
  }

  return async ({ account, key, content, perform }) => {
    // The key itself is not stored, so without the caller not even this host can open the answer.
    const purpose = `answer ${account} ${key}`;
    const box = await openSecretBox({ db, home });
    const seal = (text: string): Buffer => box.seal(purpose, text);
    const attempt = {
      id: createHash("sha256").update(purpose).digest("hex"),
      request: content.reduce((hash, part) => hash.update(part), createHmac("sha256", key)).digest("hex"),
      attempt: randomUUID(),
    };
    // It waits for longer than a lease, so one retry is enough to outlast a process that died.
    for (const end = performance.now() + leaseMs * 1.25; ; await sleep(POLL_MS)) {
      const last = performance.now() >= end;
      const session = underWay.has(attempt.id) ? undefined : await leaseKey(db, attempt, leaseMs, clock());
      if (session) return { text: await whileLeased(attempt, () => perform(session), seal), replayed: false };
      const first = await findKey(db, attempt.id);
      if (first && first.request !== attempt.request) {
        const hint = "Use a new key for each new request.";
        throw new Refusal("IDEMPOTENCY_KEY_REUSED", "That Idempotency-Key belongs to another request.", { hint });
      }
      if (first?.answer) return { text: box.open(purpose, first.answer), replayed: true };
      if (last)
        throw new TryLater("IDEMPOTENCY_IN_PROGRESS", "An earlier attempt at this request is still at work.", 1);
    }
  };
}
