import type { Route } from "../wire/route.js";
import { ROUTES } from "../wire/routes.js";
import { buildRequest } from "./build-request.js";
import { connectionOf, type ClientOptions, type Connection } from "./connection.js";
import { openExchange } from "./exchange.js";
import { followJob } from "./follow-job.js";
import type { CallOptions, Client } from "./methods.js";
import { readAnswer } from "./read-answer.js";
import { withRetries } from "./with-retries.js";

/** A client with one method for each of the API's routes. A call that fails throws an ApiError. */
export function createClient(options: ClientOptions): Client {
  const connection = connectionOf(options);
  const methods = Object.fromEntries(
    Object.entries<Route>(ROUTES).map(([name, route]) => [
      name,
      (input: CallOptions = {}) => call(connection, route, input),
    ]),
  ) as unknown as Client;
  return { ...methods, followJob: (input) => followJob(connection, methods, input) };
}

async function call(connection: Connection, route: Route, input: CallOptions): Promise<unknown> {
  // Built once, so that every attempt carries the same idempotency key.
  const request = buildRequest(connection, route, { ...input });
  return withRetries(connection.retry, input.signal, async () => {
    const exchange = openExchange(connection, request, input.signal);
    try {
      const response = await exchange.send();
      return readAnswer(route, response, new Uint8Array(await exchange.read(response.arrayBuffer())));
    } finally {
      exchange.close();
    }
  });
}
