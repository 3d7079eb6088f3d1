import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { webhookHandlers } from "../../services/api/handlers/webhook-handlers.js";
import { createClient, verifyWebhook } from "../../services/client/index.js";
import { setAddressOfAccount } from "../../services/gate/records/people.js";
import { revokeToken } from "../../services/jobs/accounts/tokens.js";
import { announce, type JobParties } from "../../services/jobs/webhooks/announce.js";
import { deliver } from "../../services/jobs/webhooks/deliver.js";
import { leaseWebhooks } from "../../services/jobs/webhooks/outbox.js";
import { targetRules, type WebhookOptions } from "../../services/jobs/webhooks/target-rules.js";
import { webhookDuties } from "../../services/jobs/webhooks/webhook-duties.js";
import type { JobEvent } from "../../services/wire/job.js";
import type { WebhookEvent } from "../../services/wire/routes/webhook-routes.js";
import type { Role } from "../../services/wire/scalars.js";
import { apiWorld, JOB } from "./api.js";

const { parts, account, serve, skip } = await apiWorld();
const { db, clock } = parts;
// No name is ever looked up, and every name leads to this host.
const LOOPBACK = { allowPrivate: true, resolve: async () => ["127.0.0.1"] };
const PATIENCE = { timeout: 60_000 };
const anyone = () => `0x${randomBytes(20).toString("hex")}`;
let events = 0;

beforeEach(() =>
  db
    .deleteFrom("webhooks")
    .execute()
    .then(() => undefined),
);

async function target(answer: (response: ServerResponse) => unknown = (response) => response.end()) {
  const received: { path: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer(async (request, response) => {
    received.push({ path: request.url!, headers: request.headers, body: await text(request) });
    answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { received, url: `http://hooks.test:${(server.address() as AddressInfo).port}` };
}

async function listener(role: Role, url: string, events?: WebhookEvent[], options: WebhookOptions = LOOPBACK) {
  const [{ name, token, id }, address] = [await account(role), anyone()];
  await setAddressOfAccount(db, name, address);
  const client = createClient({ url: (await serve(webhookHandlers(parts, options))).url, token });
  const webhook = await client.createWebhook({ body: { url, events } });
  const deliveries = async () => (await client.listDeliveries({ webhook: webhook.id })).items;
  return { ...webhook, tokenId: id, address, client, deliveries };
}

async function happen(type: JobEvent["type"], parties: Partial<JobParties> = {}, transaction = db) {
  const event = {
    id: String(++events),
    job: JOB,
    type,
    at: clock().toISOString(),
    state: "held",
    deadline: 1,
  } as const;
  await announce(transaction, event, { client: anyone(), agent: null, reviewer: anyone(), ...parties });
  return event;
}

/** One attempt for each webhook that is due, waited for. */
async function sendDue({ timeoutMs = 60_000, ...options }: WebhookOptions = LOOPBACK) {
  const sending = { rules: targetRules(options), timeoutMs, signal: new AbortController().signal };
  const due = await leaseWebhooks(db, { most: 10, leaseMs: 60_000, now: clock() });
  await Promise.all(due.map((webhook) => deliver(parts, webhook, sending)));
}

test("a message is signed, goes to the address that was checked, and is sent once", async () => {
  const { url, received } = await target();
  const { secret, deliveries } = await listener("operator", `${url}/SECRET?a=b`);
  const event = await happen("held");
  await announce(db, event, { client: anyone(), agent: null, reviewer: anyone() });
  await Promise.all([sendDue(), sendDue()]);
  await sendDue();
  expect(received).toMatchObject([{ path: "/SECRET?a=b", headers: { host: new URL(url).host } }]);
  const { id, ...message } = verifyWebhook({ secret, ...received[0]!, now: clock() });
  expect(message).toEqual({ type: "job.held", timestamp: event.at, data: event });
  expect(await deliveries()).toMatchObject([{ id, state: "delivered", attempts: 1, lastResult: "HTTP 200" }]);
  const stored = (await db.selectFrom("webhooks").selectAll().execute()).flatMap(Object.values).join();
  expect([stored.includes("SECRET"), stored.includes(secret.slice(6))]).toEqual([false, false]);
});

test("only the job's parties and the operators are told, of what they asked for and what was committed", async () => {
  const { url } = await target();
  const all = await Promise.all([
    listener("client", url),
    listener("agent", url, ["job.settled"]),
    listener("reviewer", url),
    listener("operator", url),
    listener("agent", url),
    listener("operator", url),
  ]);
  await revokeToken(parts, all[5].tokenId);
  const parties = { client: all[0].address, agent: all[1].address, reviewer: all[2].address };
  for (const type of ["running", "judged", "settled"] as const) await happen(type, parties);
  const transaction = await db.startTransaction().execute();
  await happen("held", parties, transaction);
  await transaction.rollback().execute();
  const rows = await db.selectFrom("webhook_deliveries").selectAll().orderBy("position").execute();
  const both = ["job.judged", "job.settled"];
  const told = all.map(({ id }) => rows.filter(({ webhook }) => webhook === id).map(({ event }) => event));
  expect(told).toEqual([both, ["job.settled"], both, both, [], []]);
});

test("a failure is tried again later under the same id, then given up, and a redirect is one", async () => {
  const elsewhere = await target();
  const { url, received } = await target((response) => response.writeHead(307, { location: elsewhere.url }).end());
  const { deliveries } = await listener("operator", url);
  await happen("judged");
  const after = async (seconds: number) => (skip(seconds), await sendDue(), received.length);
  expect([await after(0), await after(4), await after(2)]).toEqual([1, 1, 2]);
  for (let days = 0; days < 11; days++) await after(2 * 86_400);
  expect(await deliveries()).toMatchObject([{ state: "failed", attempts: 11, lastResult: "HTTP 307" }]);
  const distinct = (name: string) => new Set(received.map(({ headers }) => headers[name])).size;
  expect([distinct("webhook-id"), distinct("webhook-timestamp"), elsewhere.received.length]).toEqual([1, 11, 0]);

  skip(9 * 86_400);
  await webhookDuties(parts, LOOPBACK)[1]!.round(new AbortController().signal);
  expect(await deliveries()).toEqual([]);
});

test("a target that never answers times out", async () => {
  const { deliveries } = await listener("operator", (await target(() => undefined)).url);
  await happen("judged");
  await sendDue({ ...LOOPBACK, timeoutMs: 20 });
  expect(await deliveries()).toMatchObject([{ state: "pending", attempts: 1, lastResult: "TIMED_OUT" }]);
});

test("a slow target gets one message at a time, and holds up no other", async () => {
  const [slow, quick] = [await target(() => undefined), await target()];
  await Promise.all([listener("operator", slow.url), listener("operator", quick.url)]);
  const sent = [await happen("judged"), await happen("held"), await happen("settled")];
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const [duty] = webhookDuties(parts, { ...LOOPBACK, timeoutMs: 600_000 });
  const counts = () => duty!.round(stop.signal).then(() => [slow.received.length, quick.received.length]);
  await expect.poll(counts, PATIENCE).toEqual([1, 3]);
  expect(quick.received.map(({ body }) => JSON.parse(body).data)).toEqual(sent);
});

test("a name that has come to resolve to a private address is not connected to", async () => {
  const { url, received } = await target();
  const { deliveries } = await listener("operator", url);
  await happen("judged");
  await sendDue({ ...LOOPBACK, allowPrivate: false });
  expect([received, await deliveries()]).toMatchObject([
    [],
    [{ state: "pending", lastResult: "WEBHOOK_TARGET_PRIVATE" }],
  ]);
  const refused = listener("client", url, undefined, { ...LOOPBACK, allowPrivate: false });
  await expect(refused).rejects.toMatchObject({ status: 422, code: "WEBHOOK_TARGET_PRIVATE" });
});

test("410 removes the webhook", async () => {
  const { client } = await listener("operator", (await target((response) => response.writeHead(410).end())).url);
  await happen("judged");
  await sendDue();
  expect(await client.listWebhooks()).toEqual({ items: [] });
});

test("an account has five webhooks at most, which are its own, and a removed one gets nothing more", async () => {
  const { url, received } = await target();
  const [{ client, id, address }, other] = [await listener("client", url), await listener("client", url)];
  const add = () =>
    client.createWebhook({ body: { url, events: ["job.held"] } }).then(
      () => "added",
      ({ code }) => code,
    );
  expect((await Promise.all([1, 2, 3, 4, 5].map(add))).sort()).toEqual([
    "TOO_MANY_WEBHOOKS",
    ...Array(4).fill("added"),
  ]);
  for (const call of [other.client.deleteWebhook, other.client.listDeliveries]) {
    await expect(call({ webhook: id })).rejects.toMatchObject({ status: 404, code: "WEBHOOK_NOT_FOUND" });
  }
  await happen("judged", { client: address });
  await client.deleteWebhook({ webhook: id });
  await sendDue();
  expect([received, await add()]).toEqual([[], "added"]);
});
