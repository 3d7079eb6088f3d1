import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Seen {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export type Reply = (response: ServerResponse, request: Seen) => unknown;

/** A loopback server for one test. It gives the replies in turn, and the last one from then on. */
export async function stubServer(...replies: Reply[]): Promise<{ url: string; seen: Seen[] }> {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const one = { method: request.method!, url: request.url!, headers: request.headers, body: await buffer(request) };
    await replies[Math.min(seen.push(one), replies.length) - 1]!(response, one);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

export function reply(status: number, type: string, body: string | Buffer, headers = {}): Reply {
  return (response) => response.writeHead(status, { "content-type": type, ...headers }).end(body);
}

export const json = (value: unknown, status = 200): Reply => reply(status, "application/json", JSON.stringify(value));

export function problem(status: number, code: string, headers = {}): Reply {
  const body = { type: "about:blank", title: "No", status, code, detail: "It went wrong.", hint: "Mend it." };
  return reply(status, "application/problem+json", JSON.stringify(body), headers);
}
