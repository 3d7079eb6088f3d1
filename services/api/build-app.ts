import { randomUUID } from "node:crypto";
import helmet from "@fastify/helmet";
import Fastify, { type FastifyInstance } from "fastify";
import type { Parts } from "../jobs/parts.js";
import { isEventStream, type Route } from "../wire/route.js";
import { type RouteName, ROUTES } from "../wire/routes.js";
import { EventStreams } from "./answers/event-streams.js";
import { sendContent } from "./answers/send-content.js";
import { sendProblem, sendProblemRaw } from "./answers/send-problem.js";
import type { Frame } from "./frame.js";
import type { Handlers } from "./handlers.js";
import { answerOnce } from "./idempotency/answer-once.js";
import { DEFAULT_LIMITS, type Limits } from "./limits.js";
import { openApiDocument } from "./openapi/document.js";
import { type Answered, observeRequests } from "./observe-requests.js";
import { accountOf, admitCallers } from "./requests/admit-caller.js";
import { Memory } from "./requests/memory.js";
import { OpenRequests } from "./requests/open-requests.js";
import { refuseUnrouted } from "./requests/refuse-unrouted.js";
import { type AnyHandler, serveRoute } from "./serve-route.js";
import { stopGently } from "./stop-gently.js";
import { registerWebPages } from "./web-pages.js";

export interface AppOptions extends Pick<Parts, "db" | "log" | "clock" | "home"> {
  readonly handlers: Partial<Handlers<typeof ROUTES>>;
  readonly limits?: { readonly [Name in keyof Limits]?: number | undefined };
  /** By default, where it listens. */
  readonly publicUrl?: string | (() => string) | undefined;
  /** The proxies whose X-Forwarded-For is believed: all, or their addresses and ranges. */
  readonly trustProxy?: boolean | string | string[] | undefined;
  readonly webRoot?: string | undefined;
  readonly onResponse?: ((answered: Answered) => void) | undefined;
}

/** The API, not yet listening. */
export async function buildApp(options: AppOptions): Promise<FastifyInstance> {
  const { log, handlers, publicUrl, webRoot } = options;
  const given = Object.entries(options.limits ?? {}).filter(([, value]) => value !== undefined);
  const limits: Limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
  const app = Fastify({
    trustProxy: options.trustProxy ?? false,
    genReqId: () => randomUUID(),
    requestTimeout: limits.receiveMs,
    connectionTimeout: limits.queueMs + limits.answerMs + limits.heartbeatMs,
    return503OnClosing: false,
    routerOptions: { maxParamLength: 1000 },
    clientErrorHandler: sendProblemRaw,
    frameworkErrors: (error, _request, reply) => sendProblem(error, reply, log),
  });
  const requests = new OpenRequests();
  await app.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: { defaultSrc: ["'none'"], frameAncestors: ["'none'"] } },
    strictTransportSecurity: { includeSubDomains: false },
  });
  observeRequests(app, options);
  stopGently(app, requests);
  leaveBodiesUnread(app);
  app.setErrorHandler((error, _request, reply) => sendProblem(error, reply, log));
  app.setNotFoundHandler(refuseUnrouted);

  const frame: Frame = {
    limits,
    home: options.home,
    requests,
    publicUrl: () => (typeof publicUrl === "function" ? publicUrl() : publicUrl) ?? originOf(app),
    admit: await admitCallers(app, options, limits),
    recheck: (request) => accountOf(options, request),
    answerOnce: answerOnce(options, limits),
    streams: new EventStreams(limits, log),
    memory: new Memory(limits),
  };
  const served = Object.entries<Route>(ROUTES).filter(([name]) => handlers[name as RouteName]);
  for (const [name, route] of served) {
    const handler = handlers[name as RouteName] as AnyHandler;
    app.route({
      method: route.method,
      url: route.path,
      exposeHeadRoute: !isEventStream(route),
      handler: (_request, reply) => serveRoute(frame, route, handler, reply),
    });
  }

  let content: string | undefined;
  app.get("/openapi.json", async (request, reply) => {
    await frame.admit(request, { path: "/openapi.json", roles: "public" });
    content ??= JSON.stringify(openApiDocument(Object.fromEntries(served), frame.publicUrl(), limits));
    return sendContent(reply, "application/json", { content });
  });
  if (webRoot !== undefined) await registerWebPages(app, webRoot);
  return app;
}

/** A route reads its body itself, once its caller is admitted. Until then no client is told to go on and send one. */
function leaveBodiesUnread(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _body, done) => done(null));
  app.server.on("checkContinue", (request, response) => app.server.emit("request", request, response));
}

function originOf(app: FastifyInstance): string {
  return app.server.listening ? app.listeningOrigin : "http://localhost";
}
