import type { FastifyInstance } from "fastify";
import type { OpenRequests } from "./requests/open-requests.js";
import { TryLater } from "./try-later.js";

const GRACE_MS = 5000;
const SWEEP_MS = 50;

/** On `close`, event streams end, new requests are told to come back, and those under way get a little time. */
export function stopGently(app: FastifyInstance, requests: OpenRequests): void {
  app.addHook("onRequest", (_request, _reply, done) => {
    done(requests.stopping ? new TryLater("SERVER_STOPPING", "The service is stopping.", 1) : undefined);
  });
  app.addHook("preClose", (done) => {
    requests.stop();
    const { server } = app;
    // Node closes the idle connections once, and would then wait for each that falls idle later to time out.
    const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS).unref();
    const cut = setTimeout(() => server.closeAllConnections(), GRACE_MS).unref();
    server.once("close", () => [sweep, cut].forEach(clearTimeout));
    done();
  });
}
