import type { FastifyReply } from "fastify";
import { Spool } from "../jobs/memory/spool.js";
import type { Route } from "../wire/route.js";
import { sendAnswer } from "./answers/send-answer.js";
import type { Frame } from "./frame.js";
import { idempotencyKeyOf, takesKey } from "./idempotency/idempotency-key.js";
import { bodyLimitOf } from "./limits.js";
import { holderOf } from "./requests/admit-caller.js";
import { type Input, parseBody, parseInput } from "./requests/parse-input.js";
import { bodyPieces, checkBodyHeaders, readBody } from "./requests/read-body.js";
import type { Visit } from "./requests/visit.js";

export type AnyHandler = (request: object) => Promise<unknown>;

/** One request's way: its caller, its address and query, its body, its handler, its answer. */
export async function serveRoute(
  frame: Frame,
  route: Route,
  handler: AnyHandler,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const { request } = reply;
  const visit = await admit(frame, route, reply);
  const key = takesKey(route) ? idempotencyKeyOf(request.headers) : undefined;
  const params = parseInput(route.params, request.params, "address");
  const query = parseInput(route.query, request.query, "query");
  await withBody(frame, visit, (body) => {
    const input = { params, query, body };
    return sendAnswer(frame, visit, { key, input, call: (session) => call(frame, visit, handler, input, session) });
  });
  return reply;
}

async function admit(frame: Frame, route: Route, reply: FastifyReply): Promise<Visit> {
  const account = await frame.admit(reply.request, route);
  let made: AbortSignal | undefined;
  const signal = (): AbortSignal => (made ??= frame.requests.signalOf(reply.raw));
  return { route, reply, account, holder: holderOf(reply.request), signal };
}

async function withBody(
  { limits, memory, home }: Frame,
  visit: Visit,
  use: (body: unknown) => Promise<void>,
): Promise<void> {
  const { route, reply } = visit;
  if (route.body === undefined) return use(undefined);
  const mostBytes = checkBodyHeaders(reply.request.raw, bodyLimitOf(route, limits));
  const giveBack = await memory.forBody(visit, mostBytes);
  const arrival = { request: reply.request.raw, response: reply.raw, mostBytes, silenceMs: limits.silenceMs };
  let spool: Spool | undefined;
  try {
    if (!("media" in route.body)) await use(parseBody(route.body, await readBody(arrival)));
    else if (!route.heavy) await use(await readBody(arrival));
    else await use((spool = await Spool.of(home, bodyPieces(arrival))));
  } finally {
    giveBack?.();
    await spool?.close();
  }
}

async function call(frame: Frame, visit: Visit, handler: AnyHandler, input: Input, session: string): Promise<unknown> {
  const { route, reply, account } = visit;
  const giveBack = route.heavy && (await frame.memory.forHeavyWork(visit));
  try {
    return await handler({
      ...input,
      caller: account && { ...account, session },
      lastEventId: reply.request.headers["last-event-id"] || undefined,
      publicUrl: frame.publicUrl(),
      get signal() {
        return visit.signal();
      },
    });
  } finally {
    giveBack?.();
  }
}
