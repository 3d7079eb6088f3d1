import { createHash } from "node:crypto";
import { finished } from "node:stream";
import type { z } from "zod";
import { Spool } from "../../jobs/memory/spool.js";
import { piecesOf } from "../../verdict/archive/source.js";
import { asciiJson } from "../../wire/ascii-json.js";
import type { JobEvent } from "../../wire/job.js";
import { isEventStream } from "../../wire/route.js";
import { ROUTES } from "../../wire/routes.js";
import type { Frame } from "../frame.js";
import type { Content } from "../handlers.js";
import type { Input } from "../requests/parse-input.js";
import type { Visit } from "../requests/visit.js";
import { TryLater } from "../try-later.js";
import { sendContent } from "./send-content.js";

interface Ready {
  readonly key: string | undefined;
  readonly input: Input;
  /** Runs the handler. */
  readonly call: (session: string) => Promise<unknown>;
}

export async function sendAnswer(frame: Frame, visit: Visit, ready: Ready): Promise<void> {
  const { route, reply, holder } = visit;
  const { request } = reply;
  const inTime = <Result>(work: Promise<Result>): Promise<Result> => within(frame.limits.answerMs, work);
  reply.code(route.status ?? 200).header("cache-control", "no-store");
  if (isEventStream(route)) {
    const open = (): Promise<AsyncIterable<JobEvent>> =>
      inTime(ready.call(request.id) as Promise<AsyncIterable<JobEvent>>);
    await frame.streams.serve(reply, { holder, open, recheck: () => frame.recheck(request), signal: visit.signal() });
  } else if ("media" in route.response) {
    const made = (ready.call(request.id) as Promise<Content>).then((answer) => {
      // Also when the answer comes too late, or finds no room.
      const { content } = answer;
      if (content instanceof Spool) finished(reply.raw, () => void content.close());
      return answer;
    });
    const answer = await inTime(made);
    const giveBack = await frame.memory.forAnswer(visit, answer.content);
    if (giveBack) finished(reply.raw, giveBack);
    void sendContent(reply, route.response.media, answer);
  } else {
    const { text, replayed } = await inTime(jsonAnswer(frame, visit, route.response, ready));
    if (replayed) reply.header("idempotent-replayed", "true");
    if (route === ROUTES.getReadiness && !(JSON.parse(text) as { ok: boolean }).ok) reply.code(503);
    // That one may be saved for a verifier, which needs every character as it was.
    void sendContent(reply, "application/json", { content: route === ROUTES.listErrata ? asciiJson(text) : text });
  }
}

async function jsonAnswer(
  { answerOnce }: Frame,
  { route, reply, account }: Visit,
  schema: z.ZodType,
  { key, input, call }: Ready,
): Promise<{ text: string; replayed: boolean }> {
  // The schema drops whatever else a handler returned.
  const perform = async (session: string): Promise<string> => JSON.stringify(schema.parse(await call(session)));
  if (!account || key === undefined) return { text: await perform(reply.request.id), replayed: false };
  const { params, query, body } = input;
  const head = JSON.stringify([route.method, route.path, params, query]);
  const content = [head, await contentOf(body)];
  return answerOnce({ account: account.name, key, content, perform });
}

async function contentOf(body: unknown): Promise<Uint8Array | string> {
  if (!(body instanceof Spool)) return body instanceof Uint8Array ? body : JSON.stringify(body ?? null);
  const hash = createHash("sha256");
  for await (const piece of piecesOf(body)) hash.update(piece);
  return hash.digest();
}

function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const message = `The service did not finish within ${milliseconds / 1000} s, and may still.`;
    const timer = setTimeout(() => reject(new TryLater("ANSWER_TOO_SLOW", message, 5)), milliseconds);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
