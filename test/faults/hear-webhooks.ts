import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Closers } from "../../services/cli/serve/closers.js";
import { type Client, verifyWebhook, type WebhookMessage } from "../../services/client/index.js";

/** Adds a webhook on loopback. The list grows by each message that comes with a good signature. */
export async function hearWebhooks(client: Client, closers: Closers): Promise<WebhookMessage[]> {
  const heard: WebhookMessage[] = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (body) heard.push(verifyWebhook({ secret, headers: request.headers, body }));
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.add(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const { secret } = await client.createWebhook({ body: { url } });
  return heard;
}
