import type { FastifyInstance } from "fastify";
import type { Logger } from "pino";

declare module "fastify" {
  interface FastifyRequest {
    /** Its name, once the token is checked. */
    account: string | undefined;
    /** The code that it was refused with. */
    problem: string | undefined;
  }
}

export interface Answered {
  readonly method: string;
  /** The route's pattern, or "unrouted". Never the address itself, into which a caller may have put a secret. */
  readonly route: string;
  readonly status: number;
  readonly seconds: number;
}

interface Observers {
  readonly log: Logger;
  readonly onResponse?: ((answered: Answered) => void) | undefined;
}

/** Gives each request an id, and a line in the log that holds nothing which its caller wrote. */
export function observeRequests(app: FastifyInstance, { log, onResponse }: Observers): void {
  app.decorateRequest("account").decorateRequest("problem");
  app.addHook("onRequest", (request, reply, done) => {
    reply.header("request-id", request.id);
    done();
  });
  app.addHook("onResponse", ({ id, method, routeOptions, account, problem }, { statusCode, elapsedTime }, done) => {
    const route = routeOptions.url ?? "unrouted";
    const answered = { method, route, status: statusCode, seconds: Math.round(elapsedTime * 1000) / 1e6 };
    onResponse?.(answered);
    // Reads and workers' polls are too many, and a flood of refused requests must not fill a disk.
    const routine = method === "GET" || (route.startsWith("/v1/worker/") && statusCode < 400);
    const level = routine || account === undefined || statusCode === 429 ? "debug" : "info";
    log[level]({ request: id, ...answered, account, code: problem }, "Answered");
    done();
  });
}
