import { randomBytes } from "node:crypto";
import { Validator } from "@seriousme/openapi-schema-validator";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { HostError } from "../../sandbox/host-error.js";
import { buildApp } from "../../services/api/build-app.js";
import { EscrowRefusal } from "../../services/escrow/refusals.js";
import { Denial } from "../../services/gate/denial.js";
import { Spool } from "../../services/jobs/memory/spool.js";
import { connect } from "../../services/store/connect.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import type { Route } from "../../services/wire/route.js";
import { ROUTES } from "../../services/wire/routes.js";
import { problem, ROLES } from "../../services/wire/scalars.js";
import { openFilesIn } from "../support/open-files.js";
import { apiWorld, deferred, JOB, rawRequest, SUBMISSION } from "./api.js";

const { parts, databaseUrl, logs, account, serve } = await apiWorld();
const [operator, agent] = [await account("operator"), await account("agent")];

const ADDRESS = `0x${"ab".repeat(20)}`;
const PATCH = `POST /v1/jobs/${JOB}/patch`;
const getRoster = async () => ({ reviewers: [] });
const reached = () => Promise.reject(new Refusal("REACHED", "The handler ran."));
const everyRoute = Object.fromEntries(Object.keys(ROUTES).map((name) => [name, reached]));
const echoRoster = { addReviewer: async ({ body }: { body: { address: string } }) => ({ reviewers: [body.address] }) };

describe("callers", () => {
  test("each route lets in its roles and no others", async () => {
    const app = await buildApp({ ...parts, handlers: everyRoute });
    const callers = [
      undefined,
      ...(await Promise.all(ROLES.map(async (role) => ({ role, ...(await account(role)) })))),
    ];
    for (const { method, path, roles } of Object.values<Route>(ROUTES)) {
      for (const caller of callers) {
        const headers = caller ? { authorization: `Bearer ${caller.token}` } : {};
        const { code } = (await app.inject({ method, url: path.replace(/:\w+/g, JOB), headers })).json();
        const admitted = roles === "public" || (caller && roles.includes(caller.role));
        const expected = admitted ? /^(REACHED|REQUEST_INVALID)$/ : caller ? /^ROLE_FORBIDDEN$/ : /^TOKEN_MISSING$/;
        expect(code, `${caller?.role} ${method} ${path}`).toMatch(expected);
      }
    }
  });

  test("a bad token is refused even where none is needed", async () => {
    const { send } = await serve({ getRoster });
    for (const authorization of [`Bearer fxb_${"0".repeat(64)}`, "Bearer x", `Basic ${agent.token}`, agent.token]) {
      const { status, code, headers } = await send("GET /v1/roster", { headers: { authorization } });
      expect([status, code, headers.get("www-authenticate")]).toEqual([401, "TOKEN_INVALID", 'Bearer realm="fixbond"']);
    }
    expect((await send("GET /v1/roster", { headers: { authorization: `bearer  ${agent.token}` } })).status).toBe(200);
  });

  test("the rate is counted for each account, and for each address without a good token", async () => {
    const limits = { requestsPerMinute: 2, anonymousRequestsPerMinute: 1 };
    const { send } = await serve({ getRoster, getHealth: async () => ({ ok: true }) }, { limits });
    const thrice = async (route: string, token?: string) =>
      [await send(route, { token }), await send(route, { token }), await send(route, { token })].map((a) => a.status);
    expect(await thrice("GET /v1/roster", "bad")).toEqual([401, 429, 429]);
    expect(await thrice("GET /v1/roster", agent.token)).toEqual([200, 200, 429]);
    expect(await thrice("GET /v1/roster", operator.token)).toEqual([200, 200, 429]);
    expect(await thrice("GET /v1/roster", (await account("worker")).token)).toEqual([200, 200, 200]);
    expect(await thrice("GET /healthz")).toEqual([200, 200, 200]);
    const { code, headers } = await send("GET /v1/roster", { headers: { "x-forwarded-for": "192.0.2.1" } });
    expect(code).toBe("RATE_LIMITED");
    expect(Number(headers.get("retry-after"))).toBeGreaterThan(0);
  });

  test("behind a trusted proxy, an IPv6 network counts as one address", async () => {
    const { send } = await serve({ getRoster }, { limits: { anonymousRequestsPerMinute: 1 }, trustProxy: "127.0.0.1" });
    const from = async (ip: string) => (await send("GET /v1/roster", { headers: { "x-forwarded-for": ip } })).status;
    expect([await from("2001:db8::1"), await from("2001:db8::2"), await from("192.0.2.1")]).toEqual([200, 429, 200]);
  });
});

describe("bodies", () => {
  test("JSON is read as editors and curl send it", async () => {
    const { send } = await serve(echoRoster);
    const text = `\uFEFF{\r\n "address": "${ADDRESS}"\r\n}\r\n`;
    for (const body of [text, Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
      for (const type of ["application/json", "application/x-www-form-urlencoded", "text/plain; charset=utf-8"]) {
        const answer = await send("POST /v1/roster", { ...operator, body, headers: { "content-type": type } });
        expect(answer.body).toEqual({ reviewers: [ADDRESS] });
      }
    }
  });

  test.each([
    ["{address: SECRET}", 400, "JSON_MALFORMED", undefined],
    [Uint8Array.of(0x7b, 0xff), 400, "JSON_MALFORMED", undefined],
    ["", 400, "REQUEST_INVALID", "address"],
    ['{"address":"SECRET"}', 400, "REQUEST_INVALID", "address"],
    [`{"address":"${ADDRESS}","__proto__":{}}`, 400, "REQUEST_INVALID", "body"],
    ["[".repeat(100_000) + "]".repeat(100_000), 400, "REQUEST_INVALID", "body"],
    [" ".repeat(2 ** 20 + 1), 413, "BODY_TOO_LARGE", undefined],
  ])("bad JSON %# is refused, and not quoted", async (body, status, code, path) => {
    const answer = await (await serve(echoRoster)).send("POST /v1/roster", { ...operator, body });
    expect([answer.status, answer.code, answer.body.path]).toEqual([status, code, path]);
    expect(JSON.stringify(answer.body)).not.toContain("SECRET");
  });

  test("bytes arrive unchanged under any type but a form's, and with no length", async () => {
    const bodies: Buffer[] = [];
    const { send, url } = await serve({
      submitPatch: async ({ body }) => (bodies.push(Buffer.from(body)), SUBMISSION),
    });
    const body = Buffer.from("\xef\xbb\xbfa=b&c\r\n\0\xff", "latin1");
    const as = (headers: Record<string, string>) => send(PATCH, { ...agent, body, headers });
    for (const type of ["application/x-www-form-urlencoded", "application/json", "text/x-diff"]) {
      expect((await as({ "content-type": type })).status).toBe(202);
    }
    const chunked = rawRequest(url, PATCH, agent.token, { "transfer-encoding": "chunked" });
    chunked.request.end(body);
    expect((await chunked.answer).status).toBe(202);
    expect(bodies).toEqual([body, body, body, body]);
    expect((await as({ "content-type": "multipart/form-data; boundary=x" })).code).toBe("MEDIA_UNSUPPORTED");
    expect((await as({ "content-encoding": "gzip" })).code).toBe("MEDIA_UNSUPPORTED");
  });

  test("a wrong role and a body too large are refused before any of it is asked for", async () => {
    const { url } = await serve({ submitPatch: async () => SUBMISSION });
    const offer = async (token: string, bytes: number) => {
      const { request, answer } = rawRequest(url, PATCH, token, { "content-length": bytes, expect: "100-continue" });
      let asked = false;
      request.on("continue", () => ((asked = true), request.end("x")));
      return [(await answer).status, asked];
    };
    expect(await offer(operator.token, 1)).toEqual([403, false]);
    expect(await offer(agent.token, 2 ** 40)).toEqual([413, false]);
    expect(await offer(agent.token, 1)).toEqual([202, true]);
  });

  test("a body with no length is refused as it passes the limit, and one that stalls is given up", async () => {
    const handlers = { submitPatch: reached };
    const endless = rawRequest((await serve(handlers, { limits: { patchBytes: 10 } })).url, PATCH, agent.token, {});
    endless.request.write("x".repeat(11));
    expect(await endless.answer).toEqual({ status: 413, code: "BODY_TOO_LARGE" });
    const { url } = await serve(handlers, { limits: { silenceMs: 10 } });
    const stalled = rawRequest(url, PATCH, agent.token, { "content-length": 5 });
    expect(await stalled.answer).toEqual({ status: 408, code: "REQUEST_TOO_SLOW" });
  });

  test("large uploads take turns, and small ones pass them", async () => {
    const [entered, held] = [deferred(), deferred()];
    const submitPatch = async ({ body }: { body: Uint8Array }) => {
      if (body.length > 1) await (entered.resolve(), held.promise);
      return SUBMISSION;
    };
    const { send } = await serve({ submitPatch }, { limits: { bytesAtOnce: 3 << 20, queueMs: 10 } });
    const [body, other] = [Buffer.alloc(2 << 20), await account("agent")];
    const first = send(PATCH, { ...agent, body });
    await entered.promise;
    const busy = await send(PATCH, { ...other, body });
    expect([busy.status, busy.code, busy.headers.get("retry-after")]).toEqual([503, "SERVER_BUSY", "5"]);
    expect((await send(PATCH, { ...agent, body: "x" })).status).toBe(202);
    held.resolve();
    expect([(await first).status, (await send(PATCH, { ...other, body })).status]).toEqual([202, 202]);
  });
});

describe("answers", () => {
  test("a member that the schema does not name is dropped", async () => {
    const { send } = await serve({ getRoster: async () => ({ reviewers: [], hidden: "SECRET" }) });
    expect((await send("GET /v1/roster")).body).toEqual({ reviewers: [] });
  });

  test("a download is an attachment with a harmless name", async () => {
    const downloadJob = async () => ({ content: Buffer.from("<script>"), name: '../"a"\r\nSet-Cookie: é.tar.gz' });
    const { headers, body } = await (await serve({ downloadJob })).send(`GET /v1/jobs/${JOB}/download`, agent);
    expect(body).toBe("<script>");
    expect(Object.fromEntries(headers)).toMatchObject({
      "content-disposition": 'attachment; filename="a-Set-Cookie-.tar.gz"',
      "content-type": "application/gzip",
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    });
  });

  test("a large download that is not being read counts against its caller until it hangs up", async () => {
    const content = Buffer.alloc(32 << 20);
    const { open } = await serve({ downloadJob: async () => ({ content }) });
    const download = () => open(`GET /v1/jobs/${JOB}/download`, agent);
    const unread = await download();
    expect([unread.status, (await download()).status]).toEqual([200, 503]);
    await unread.body!.cancel();
    await expect.poll(async () => (await download()).status, { timeout: 60_000 }).toBe(200);
  });

  test("an archive waits on disk both ways, and its file is closed however the request ends", async () => {
    const body = randomBytes(16 << 20);
    const arrived: boolean[] = [];
    const { send, open, url } = await serve({
      uploadTask: async ({ body: spool }) => {
        arrived.push((await spool.read(0, Infinity)).equals(body));
        throw new Refusal("ARCHIVE_DAMAGED", "It is random.");
      },
      downloadJob: async () => ({ content: await Spool.of(parts.home, [body]) }),
    });
    const spools = () => expect.poll(() => openFilesIn(parts.home).length, { timeout: 60_000 });
    const client = await account("client");
    expect([(await send("POST /v1/tasks", { ...client, body })).code, arrived]).toEqual(["ARCHIVE_DAMAGED", [true]]);
    const download = () => open(`GET /v1/jobs/${JOB}/download`, agent);
    expect(Buffer.from(await (await download()).arrayBuffer()).equals(body)).toBe(true);
    await spools().toBe(0);

    const unread = await download();
    const unfinished = rawRequest(url, "POST /v1/tasks", client.token, { "content-length": body.length });
    unfinished.answer.catch(() => undefined);
    unfinished.request.write(body.subarray(1));
    await spools().toBe(2);
    unfinished.request.destroy();
    await unread.body!.cancel();
    await spools().toBe(0);
  });

  test("readiness is 503 while a part is down", async () => {
    let ok = false;
    const { send } = await serve({ getReadiness: async () => ({ ok, checks: { database: ok } }) });
    expect(await send("GET /readyz")).toMatchObject({ status: 503, body: { ok: false, checks: { database: false } } });
    ok = true;
    expect((await send("GET /readyz")).status).toBe(200);
  });

  test("the OpenAPI document is valid, and has every route and webhook", async () => {
    const { send } = await serve(everyRoute, { publicUrl: "https://fixbond.example" });
    const { body } = await send("GET /openapi.json");
    const validator = new Validator();
    expect(await validator.validate(structuredClone(body))).toEqual({ valid: true });
    expect([validator.version, body.servers]).toEqual(["3.1", [{ url: "https://fixbond.example" }]]);
    const { paths } = validator.resolveRefs() as { paths: typeof body };
    for (const [name, { method, path }] of Object.entries<Route>(ROUTES)) {
      const { operationId, parameters } = paths[path.replace(/:(\w+)/g, "{$1}")][method.toLowerCase()];
      const inPath = (parameters as { name: string; in: string }[]).filter((parameter) => parameter.in === "path");
      expect([operationId, inPath.map((each) => `:${each.name}`)]).toEqual([name, path.match(/:\w+/g) ?? []]);
    }
    expect(paths["/v1/jobs"].post.parameters).toMatchObject([{ name: "Idempotency-Key" }]);
    expect(Object.keys(body.webhooks)).toEqual(["job.judged", "job.held", "job.settled"]);
  });
});

describe("problems", () => {
  test.each([
    [new Refusal("PATCH_MALFORMED", "No."), 422, "PATCH_MALFORMED"],
    [new Refusal("ARCHIVE_TOO_LARGE", "No."), 413, "ARCHIVE_TOO_LARGE"],
    [new Denial("TASK_UNKNOWN", "No.", ""), 404, "TASK_UNKNOWN"],
    [new Denial("RULES_BROKEN", "No.", ""), 403, "RULES_BROKEN"],
    [new Denial("CERTIFICATE_VOID", "No.", ""), 409, "CERTIFICATE_VOID"],
    [new EscrowRefusal("TOO_LATE", 0), 409, "TOO_LATE"],
    [new HostError("CHAIN_UNREACHABLE", "At /private/path.", ""), 503, "CHAIN_UNREACHABLE"],
    [new Error("SECRET\n    at SECRET", { cause: new Error("SECRET") }), 500, "INTERNAL_ERROR"],
    ["SECRET", 500, "INTERNAL_ERROR"],
  ])("%#: an error becomes a problem", async (error, status, code) => {
    const { send } = await serve({ getRoster: () => Promise.reject(error) });
    const { headers, body, ...answer } = await send("GET /v1/roster?token=SECRET", agent);
    expect(answer).toEqual({ status, code });
    expect(problem.parse(body).status).toBe(status);
    expect(headers.get("content-type")).toMatch(/^application\/problem\+json/);
    expect(headers.has("retry-after")).toBe(status === 503);
    expect(JSON.stringify(body)).not.toMatch(/SECRET|private/);
    const failure = logs.filter((line) => line.includes(headers.get("request-id")!) && line.includes("failed"));
    expect(failure).toHaveLength(status >= 500 ? 1 : 0);
    expect(logs.join("")).not.toMatch(/SECRET|fxb_/);
  });

  test("so does a request that reaches no handler", async () => {
    const { send } = await serve({ getRoster, ...echoRoster, getJob: reached, listJobs: reached });
    expect(await send("GET /v1/SECRET")).toMatchObject({ status: 404, code: "ROUTE_NOT_FOUND" });
    const wrong = await send("PUT /v1/roster?a=b");
    expect([wrong.status, wrong.code, wrong.headers.get("allow")]).toEqual([405, "METHOD_NOT_ALLOWED", "GET, POST"]);
    expect(await send("GET /v1/jobs/%zz")).toMatchObject({ status: 400, code: "REQUEST_MALFORMED" });
    expect(await send("GET /v1/jobs/%00")).toMatchObject({ status: 400, body: { path: "job" } });
    expect(await send("GET /v1/jobs?limit=101")).toMatchObject({ status: 400, body: { path: "limit" } });
    expect(await send(`GET /${"a".repeat(20_000)}`)).toMatchObject({ status: 431, code: "HEADERS_TOO_LARGE" });
    expect(logs.join("")).not.toContain("SECRET");
  });

  test("a handler that takes too long is not waited for", async () => {
    const { send } = await serve({ getRoster: () => new Promise(() => undefined) }, { limits: { answerMs: 10 } });
    expect(await send("GET /v1/roster")).toMatchObject({ status: 503, code: "ANSWER_TOO_SLOW" });
  });

  test("a database that is cut off, or down, is a 503 and lets nobody in", async () => {
    const own = connect(databaseUrl);
    const cutOff = () => sql`select pg_terminate_backend(pg_backend_pid())`.execute(own).then(getRoster);
    const answer = await (await serve({ getRoster: cutOff })).send("GET /v1/roster").finally(() => own.destroy());
    expect(answer).toMatchObject({ status: 503, code: "DATABASE_UNREACHABLE" });

    const db = connect(`postgresql:///none?host=${parts.home}`);
    const { send } = await serve({ getRoster, getHealth: async () => ({ ok: true }) }, { db });
    expect(await send("GET /v1/roster", agent)).toMatchObject({ status: 503, code: "DATABASE_UNREACHABLE" });
    expect((await send("GET /healthz", agent)).status).toBe(200);
  });
});
