import { createHmac } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as library from "../../services/client/index.js";
import { retryDelay } from "../../services/client/with-retries.js";
import { ROUTES } from "../../services/wire/routes.js";
import { json, problem, type Reply, reply, stubServer } from "./stub-server.js";

const { allItems, ApiError, createClient, verifyWebhook } = library;
const job = "a".repeat(64);
const address = `0x${"1".repeat(40)}`;
const retry = { retries: 3, firstDelayMs: 1, maxDelayMs: 2000 };
const cut: Reply = (response) => response.destroy();
const ok = json({ ok: true });

async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

function event(id: number, type: string) {
  const state = type === "settled" ? "settled" : "open";
  return { id: `${id}`, job, type, at: "2030-01-01T00:00:00.000Z", state, deadline: null, reason: "é€😀" };
}

it("has these exports, and a method for each route", () => {
  expect(Object.keys(library).sort()).toMatchInlineSnapshot(`
    [
      "ApiError",
      "WebhookError",
      "allItems",
      "createClient",
      "verifyWebhook",
    ]
  `);
  expect(Object.keys(createClient({ url: "http://127.0.0.1" }))).toEqual(Object.keys(ROUTES));
});

describe("a request", () => {
  it("carries its token, query and bytes under the server's path", async () => {
    const bytes = Buffer.from([0, 255, 13, 10]);
    const taken = { patch: job, repairs: [], setAside: [], committed: true };
    const { url, seen } = await stubServer(
      json(taken, 202),
      reply(200, "application/gzip", bytes),
      json({ items: [], next: null }),
    );
    const client = createClient({ url: `${url}/fixbond/`, token: " secret\r\n" });
    expect(await client.submitPatch({ job, body: bytes, idempotencyKey: "mine" })).toEqual(taken);
    expect(await client.downloadJob({ job })).toEqual(new Uint8Array(bytes));
    await client.listJobs({ cursor: "a&b=c", limit: 5, state: undefined });
    expect(seen.map(({ method, url }) => `${method} ${url}`)).toEqual([
      `POST /fixbond/v1/jobs/${job}/patch`,
      `GET /fixbond/v1/jobs/${job}/download`,
      "GET /fixbond/v1/jobs?cursor=a%26b%3Dc&limit=5",
    ]);
    expect(seen[0]).toMatchObject({
      body: bytes,
      headers: { authorization: "Bearer secret", "idempotency-key": "mine" },
    });
  });

  it("reaches its own route or none, whatever a parameter holds", async () => {
    const name = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom(".", "..", "%2e%2e", "../x", "a?b#c", "\ud800"),
    );
    const property = fc.asyncProperty(name, async (account) => {
      const paths: string[][] = [];
      const record = async (url: unknown) => {
        paths.push(new URL(String(url)).pathname.split("/").map(decodeURIComponent));
        return Response.json({ items: [], next: null });
      };
      const failure = await createClient({ url: "http://127.0.0.1", fetch: record })
        .listTokens({ account })
        .then(
          () => undefined,
          (error) => error.code,
        );
      expect({ failure, paths }).toEqual(
        failure
          ? { failure: "REQUEST_INVALID", paths: [] }
          : { failure, paths: [["", "v1", "accounts", account, "tokens"]] },
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it.each([
    [{ url: "localhost:8420" }, "SERVER_URL_INVALID"],
    [{ url: "http://me:secret@127.0.0.1" }, "SERVER_URL_INVALID"],
    [{ url: "http://127.0.0.1", token: "secret\nx-other: 1" }, "TOKEN_MALFORMED"],
  ])("is not made with %j", (options, code) => {
    expect(() => createClient(options)).toThrow(
      expect.objectContaining({ code, message: expect.not.stringContaining("secret") }),
    );
  });

  it("follows no redirect", async () => {
    const elsewhere = await stubServer(ok);
    const { url } = await stubServer(reply(307, "text/plain", "", { location: elsewhere.url }));
    const client = createClient({ url, token: "secret" });
    await expect(client.uploadTask({ body: "hidden" })).rejects.toMatchObject({
      code: "SERVER_REDIRECTED",
      status: 307,
    });
    await expect(collect(client.followJob({ job }))).rejects.toMatchObject({ code: "SERVER_REDIRECTED" });
    expect(elsewhere.seen).toEqual([]);
  });
});

describe("a failure", () => {
  it.each<[string, Reply, object, number]>([
    ["a refusal", problem(422, "NO"), { code: "NO", status: 422, message: "It went wrong.", hint: "Mend it." }, 1],
    ["the server's fault", problem(500, "INTERNAL_ERROR"), { code: "INTERNAL_ERROR" }, 1],
    [
      "a login page",
      reply(200, "text/html", "<html>"),
      { code: "RESPONSE_UNEXPECTED", message: expect.stringContaining("web page") },
      1,
    ],
    ["a proxy's page", reply(502, "text/html", "<html>"), { code: "RESPONSE_UNEXPECTED", status: 502 }, 4],
    ["other JSON", json({ hello: 1 }), { code: "RESPONSE_UNEXPECTED" }, 1],
    ["a cut connection", cut, { code: "SERVER_UNREACHABLE", status: 0 }, 4],
    ["too long a Retry-After", problem(429, "RATE_LIMITED", { "retry-after": "3600" }), { retryAfterMs: 3_600_000 }, 1],
  ])("names %s", async (_, answer, error, attempts) => {
    const { url, seen } = await stubServer(answer);
    await expect(createClient({ url, retry }).getHealth()).rejects.toMatchObject(error);
    expect(seen).toHaveLength(attempts);
  });

  it("never hands over a web page as a download", async () => {
    const { url } = await stubServer(reply(200, "text/html", "<html>"));
    await expect(createClient({ url }).downloadFix({ job })).rejects.toMatchObject({ code: "RESPONSE_UNEXPECTED" });
  });

  it("is repeated under one idempotency key, which the next call does not share", async () => {
    const { url, seen } = await stubServer(
      cut,
      problem(503, "BUSY"),
      problem(429, "RATE_LIMITED"),
      json({ reviewers: [address] }),
    );
    const client = createClient({ url, retry });
    expect(await client.addReviewer({ body: { address } })).toEqual({ reviewers: [address] });
    await client.addReviewer({ body: { address } });
    const keys = seen.map(({ headers }) => headers["idempotency-key"]);
    expect(keys.map((key) => key === keys[0])).toEqual([true, true, true, true, false]);
  });

  it("waits as long as Retry-After asks", () => {
    expect(retryDelay(new ApiError("RATE_LIMITED", "", { status: 429, retryAfterMs: 1500 }), 0, retry)).toBe(1500);
  });

  it("ends a call that gets no answer, by its time limit or its signal", async () => {
    const controller = new AbortController();
    const { url } = await stubServer(() => controller.abort(new Error("Enough.")));
    await expect(createClient({ url }).getHealth({ signal: controller.signal })).rejects.toThrow("Enough.");
    await expect(createClient({ url, retry, timeoutMs: 10 }).getHealth()).rejects.toMatchObject({
      code: "SERVER_TIMED_OUT",
    });
  });

  it("is not what a server that is not ready answers", async () => {
    const { url } = await stubServer(json({ ok: false, checks: { database: false } }, 503));
    expect(await createClient({ url }).getReadiness()).toEqual({ ok: false, checks: { database: false } });
  });
});

it("walks the pages", async () => {
  const page = (index: number, next: string | null) => json({ items: [{ index, text: "" }], next });
  const { url, seen } = await stubServer(page(0, "1"), page(1, null));
  expect((await collect(allItems(createClient({ url }).readJournal, { limit: 1 }))).map(({ index }) => index)).toEqual([
    0, 1,
  ]);
  expect(seen[1]!.url).toBe("/v1/journal?cursor=1&limit=1");
});

describe("followJob", () => {
  const frame = (one: { id: string }) => `: alive\r\n\r\nid: ${one.id}\r\ndata: ${JSON.stringify(one)}\r\n\r\n`;
  const stream = (text: string) => reply(200, "text/event-stream", text);
  const events = [event(1, "created"), event(2, "funded"), event(3, "settled")];

  it("yields each event once, wherever connections break", async () => {
    const property = fc.asyncProperty(fc.array(fc.nat(500), { maxLength: 8 }), async (cuts) => {
      const left = [...cuts];
      const flaky = async (_: unknown, init?: RequestInit) => {
        const after = Number(new Headers(init!.headers).get("last-event-id") ?? 0);
        const bytes = [...Buffer.from(events.slice(after).map(frame).join("")).subarray(0, left.shift())];
        const body = new ReadableStream({
          pull: (sink) =>
            bytes.length > 0 ? sink.enqueue(Uint8Array.from(bytes.splice(0, 3))) : sink.error(new Error("cut")),
        });
        return new Response(body, { headers: { "content-type": "text/event-stream" } });
      };
      expect(await collect(createClient({ url: "http://127.0.0.1", fetch: flaky, retry }).followJob({ job }))).toEqual(
        events,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("goes on after the server restarts, and ends if the caller has the last event", async () => {
    const timeline = json({ items: events });
    const rest = stream(events.slice(1).map(frame).join(""));
    const { url, seen } = await stubServer(
      stream(frame(events[0]!)),
      timeline,
      problem(503, "BUSY"),
      rest,
      stream(""),
      timeline,
    );
    const client = createClient({ url, retry });
    expect(await collect(client.followJob({ job }))).toEqual(events);
    expect(seen[3]!.headers["last-event-id"]).toBe("1");
    expect(await collect(client.followJob({ job, lastEventId: "3" }))).toEqual([]);
  });

  it("gives up on a refusal", async () => {
    const { url } = await stubServer(problem(404, "JOB_NOT_FOUND"));
    await expect(collect(createClient({ url }).followJob({ job }))).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });
  });
});

describe("verifyWebhook", () => {
  const key = Buffer.alloc(32, 7);
  const message = { type: "job.settled", timestamp: "2030-01-01T00:00:00.000Z", data: event(3, "settled") };
  const body = JSON.stringify(message);
  const signature = createHmac("sha256", key).update(`msg_1.1000.${body}`).digest("base64");
  const headers = {
    "Webhook-Id": "msg_1",
    "webhook-timestamp": "1000",
    "webhook-signature": `v1,AAAA v1,${signature}`,
  };
  const delivery = { secret: `whsec_${key.toString("base64")}`, headers, body, now: new Date(1_300_000) };

  it("returns a signed message", () => {
    expect(verifyWebhook(delivery)).toEqual({ id: "msg_1", ...message });
    expect(verifyWebhook({ ...delivery, headers: new Headers(headers), body: Buffer.from(body) }).id).toBe("msg_1");
  });

  it.each([
    [{ body: `${body} ` }, "SIGNATURE_INVALID"],
    [{ body: message as never }, "BODY_INVALID"],
    [{ secret: "whsec_AAAA" }, "SIGNATURE_INVALID"],
    [{ secret: "whsec_" }, "SECRET_INVALID"],
    [{ headers: {} }, "HEADERS_MISSING"],
    [{ headers: { ...headers, "Webhook-Id": "msg_2" } }, "SIGNATURE_INVALID"],
    [{ headers: { ...headers, "webhook-timestamp": "1001" } }, "SIGNATURE_INVALID"],
    [{ headers: { ...headers, "webhook-signature": "v1," } }, "SIGNATURE_INVALID"],
    [{ now: new Date(1_301_000) }, "TIMESTAMP_STALE"],
    [{ now: new Date(699_000) }, "TIMESTAMP_STALE"],
  ])("refuses change %#", (change, code) => {
    expect(() => verifyWebhook({ ...delivery, ...change })).toThrow(expect.objectContaining({ code }));
  });
});
