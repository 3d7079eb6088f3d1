import { type Answer, type Channel, MAX_REASON_LENGTH } from "./second-check.js";

/** Why a channel has no opinion. The message is fixbond's own, so it is safe to store. */
export class NoAnswer extends Error {
  override readonly name = "NoAnswer";
}

export type Reply = Omit<Answer, "channel">;

/** Asks a channel. Whatever goes wrong is `unsure`, and whatever it says is cut to one printable line. */
export async function answerOf(channel: Channel, ask: () => Promise<Reply>): Promise<Answer> {
  try {
    const { opinion, reason, verdict } = await ask();
    return { channel, opinion, reason: oneLine(reason), verdict };
  } catch (error) {
    // Another's error could quote a request, with its key or its hidden tests.
    const kind = error instanceof Error ? error.name : typeof error;
    const reason = error instanceof NoAnswer ? error.message : `The question could not be asked: ${kind}.`;
    return { channel, opinion: "unsure", reason: oneLine(reason), verdict: "NONE" };
  }
}

function oneLine(text: string): string {
  const line = text.replace(/[\s\p{Cc}\p{Cf}\p{Cs}]+/gu, " ").trim();
  if (line.length <= MAX_REASON_LENGTH) return line;
  return `${line.slice(0, MAX_REASON_LENGTH - 1).replace(/\p{Cs}$/u, "")}…`;
}
