import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface RpcCall {
  readonly method: string;
  readonly params: unknown[];
}

/** A JSON-RPC answer, an HTTP status, or a broken connection. */
export type Answer =
  { result: unknown } | { error: { code: number; message: string }; status?: number } | number | "cut";

export interface Proxy {
  readonly url: string;
  readonly calls: RpcCall[];
  /** Stands between the client and the node. `forward` asks the node. */
  meddle: (call: RpcCall, forward: () => Promise<Answer>) => Answer | Promise<Answer>;
  /** Resolves once `times` more calls of that method have been answered. */
  seen(method: string, times?: number): Promise<void>;
  close(): void;
}

export async function startProxy(node: string): Promise<Proxy> {
  const server = createServer(async (request, response) => {
    const call = (await json(request).catch(() => undefined)) as (RpcCall & { id: number }) | undefined;
    // The caller was killed in the middle of its request.
    if (!call) return void response.destroy();
    const asked = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(call) };
    proxy.calls.push(call);
    const forward = (): Promise<Answer> => fetch(node, asked).then((answer) => answer.json() as Promise<Answer>);
    const answer = await proxy.meddle(call, () => forward().catch(() => "cut"));
    if (answer === "cut") response.destroy();
    else if (typeof answer === "number") response.writeHead(answer).end(`No service at ${request.url}`);
    else {
      const { status = 200, ...body } = answer as { status?: number };
      response.writeHead(status, asked.headers).end(JSON.stringify({ jsonrpc: "2.0", id: call.id, ...body }));
    }
    server.emit(`answered ${call.method}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy: Proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: [],
    meddle: (_, forward) => forward(),
    async seen(method, times = 1) {
      for (let count = 0; count < times; count++) await once(server, `answered ${method}`);
    },
    close: () => server.close().closeAllConnections(),
  };
  return proxy;
}
