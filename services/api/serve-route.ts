import type { FastifyReply, FastifyRequest } from "fastify";
import type { Holder } from "../jobs/accounts/authenticate.js";
import type { JobEvent } from "../wire/job.js";
import type { Route } from "../wire/route.js";
import type { EventStreams } from "./answers/event-streams.js";
import { sendContent } from "./answers/send-content.js";
import type { Content } from "./handlers.js";
import type { AnswerOnce } from "./idempotency/answer-once.js";
import { idempotencyKeyOf, takesKey } from "./idempotency/idempotency-key.js";
import { bodyLimitOf, type Limits } from "./limits.js";
import { type Admit, holderOf } from "./requests/admit-caller.js";
import type { Budget } from "./requests/budget.js";
import type { OpenRequests } from "./requests/open-requests.js";
import { parseInput, parseJson } from "./requests/parse-input.js";
import { checkBodyHeaders, readBody } from "./requests/read-body.js";
import { TryLater } from "./try-later.js";

/** A body up to this size never waits behind uploads. */
const SMALL_BODY_BYTES = 64 * 1024;

/** What all the routes of one server share. */
export interface Frame {
  readonly limits: Limits;
  readonly publicUrl: () => string;
  readonly admit: Admit;
  readonly recheck: (request: FastifyRequest) => Promise<unknown>;
  readonly answerOnce: AnswerOnce;
  readonly requests: OpenRequests;
  readonly streams: EventStreams;
  readonly bodies: Budget;
  readonly heavyWork: Budget;
}

export type AnyHandler = (request: object) => Promise<unknown>;

/** One request's way: its caller, its address and query, its body, its handler, its answer. */
export async function serveRoute(
  frame: Frame,
  route: Route,
  handler: AnyHandler,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const { request } = reply;
  const { limits } = frame;
  const account = await frame.admit(request, route);
  const holder = holderOf(request);
  const key = takesKey(route) ? idempotencyKeyOf(request.headers) : undefined;
  const params = parseInput(route.params, request.params, "address");
  const query = parseInput(route.query, request.query, "query");
  let ownSignal: AbortSignal | undefined;
  // Made only when asked for: most reads never do, and aborting one is slow.
  const signal = (): AbortSignal => (ownSignal ??= frame.requests.signalOf(reply.raw));

  const mostBytes = route.body ? checkBodyHeaders(request.raw, bodyLimitOf(route, limits)) : 0;
  const giveBack = mostBytes > SMALL_BODY_BYTES ? await frame.bodies.take(holder, mostBytes, signal()) : undefined;
  try {
    const bytes = route.body && (await readBody(request.raw, reply.raw, { mostBytes, silenceMs: limits.silenceMs }));
    const body =
      bytes && route.body && !("media" in route.body) ? parseInput(route.body, parseJson(bytes), "body") : bytes;

    const call = async (session: string): Promise<unknown> => {
      const done = route.heavy && (await frame.heavyWork.take(holder, 1, signal()));
      const lastEventId = request.headers["last-event-id"] || undefined;
      const given = { caller: callerOf(account, session), params, query, body, lastEventId };
      try {
        return await handler({
          ...given,
          publicUrl: frame.publicUrl(),
          get signal() {
            return signal();
          },
        });
      } finally {
        done?.();
      }
    };
    const inTime = <Result>(work: Promise<Result>): Promise<Result> => within(limits.answerMs, work);

    const { response, status = 200 } = route;
    reply.header("cache-control", "no-store");
    if ("media" in response && response.media === "text/event-stream") {
      const open = (): Promise<AsyncIterable<JobEvent>> => inTime(call(request.id) as Promise<AsyncIterable<JobEvent>>);
      await frame.streams.serve(reply, { holder, open, recheck: () => frame.recheck(request), signal: signal() });
    } else if ("media" in response) {
      const content = (await inTime(call(request.id))) as Content;
      void sendContent(reply.code(status), response.media, content);
    } else {
      // The schema drops whatever else a handler returned.
      const perform = async (session: string): Promise<string> => JSON.stringify(response.parse(await call(session)));
      const json = (): string =>
        JSON.stringify([route.method, route.path, params, query, body === bytes ? null : body]);
      const { text, replayed } = await inTime(
        account && key !== undefined
          ? frame.answerOnce({
              account: account.name,
              key,
              content: [json(), body === bytes ? bytes : undefined],
              perform,
            })
          : perform(request.id).then((answer) => ({ text: answer, replayed: false })),
      );
      if (replayed) reply.header("idempotent-replayed", "true");
      const unready = route.path === "/readyz" && !(JSON.parse(text) as { ok: boolean }).ok;
      void sendContent(reply.code(unready ? 503 : status), "application/json", { content: text });
    }
  } finally {
    giveBack?.();
  }
  return reply;
}

function callerOf(account: Holder | undefined, session: string): object | undefined {
  return account && { ...account, session };
}

function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const message = `The service did not finish within ${milliseconds / 1000} s, and may still.`;
    const timer = setTimeout(() => reject(new TryLater("ANSWER_TOO_SLOW", message, 5)), milliseconds);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
