import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Respond = (response: ServerResponse) => void;

export const completion =
  (content: unknown, finish = "stop"): Respond =>
  (response) =>
    response.end(JSON.stringify({ choices: [{ finish_reason: finish, message: { role: "assistant", content } }] }));

export const saying = (opinion: string, reason = "It rounds once.") => completion(JSON.stringify({ opinion, reason }));

/** A chat completions endpoint on loopback, for the current test. */
export async function mockEndpoint(respond: Respond) {
  const requests: { path?: string; authorization?: string; body: string }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, authorization: request.headers.authorization, body: await text(request) });
    respond(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}
