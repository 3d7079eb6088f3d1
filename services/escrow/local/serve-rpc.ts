import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Rpc, RpcRefusal } from "../chain/rpc.js";

const LARGEST_REQUEST = 1 << 20;

export interface RpcServer {
  readonly port: number;
  close(): Promise<void>;
}

/** Serves JSON-RPC on loopback at `/path`, on the port asked for if it is free, and otherwise on any. */
export async function serveRpc(rpc: Rpc, path: string, port: number): Promise<RpcServer> {
  const server = createServer((request, response) => {
    void respond(rpc, path, request).then(([status, body]) => {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    });
  });
  const listen = (on: number): Promise<unknown> => once(server.listen(on, "127.0.0.1"), "listening");
  await listen(port).catch(() => listen(0));
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      const closed = new Promise<void>((resolve) => server.close(() => resolve()));
      server.closeAllConnections();
      return closed;
    },
  };
}

async function respond(rpc: Rpc, path: string, request: IncomingMessage): Promise<[number, unknown]> {
  if (request.method !== "POST" || request.url !== `/${path}`) return [404, {}];
  if (!(Number(request.headers["content-length"]) <= LARGEST_REQUEST)) return [413, {}];
  const body: unknown = await json(request).catch(() => undefined);
  if (typeof body !== "object" || body === null) return [400, {}];
  try {
    return [200, await (Array.isArray(body) ? Promise.all(body.map((one) => answer(rpc, one))) : answer(rpc, body))];
  } catch {
    return [503, {}];
  }
}

async function answer(rpc: Rpc, call: unknown): Promise<object> {
  const { id = null, method, params } = Object(call) as { id?: unknown; method?: unknown; params?: unknown };
  try {
    return { jsonrpc: "2.0", id, result: await rpc(String(method), params) };
  } catch (error) {
    if (!(error instanceof RpcRefusal)) throw error;
    return { jsonrpc: "2.0", id, error: { code: error.code, message: error.message, data: error.data } };
  }
}
