import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { request as http, type OutgoingHttpHeaders } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json as readJson } from "node:stream/consumers";
import { pino } from "pino";
import { afterAll, onTestFinished } from "vitest";
import { type AppOptions, buildApp } from "../../services/api/build-app.js";
import { createAccount } from "../../services/jobs/accounts/accounts.js";
import { issueToken } from "../../services/jobs/accounts/tokens.js";
import { Journal } from "../../services/journal/journal.js";
import type { Role } from "../../services/wire/scalars.js";
import { freshDatabase } from "../support/database.js";

export interface Sending {
  readonly token?: string;
  readonly key?: string;
  readonly json?: unknown;
  readonly body?: string | Uint8Array;
  readonly headers?: Record<string, string>;
  readonly signal?: AbortSignal;
}

/** A database and a data folder for one file of tests. Each test serves its own handlers from them. */
export async function apiWorld() {
  const store = await freshDatabase();
  const home = await mkdtemp(join(tmpdir(), "fixbond-api-"));
  afterAll(() => store.close().then(() => rm(home, { recursive: true })));
  let now = Date.now();
  const clock = () => new Date(now);
  const logs: string[] = [];
  const log = pino({ level: "debug" }, { write: (line) => void logs.push(line) });
  const parts = { db: store.db, home, clock, log, journal: new Journal(store.db, clock) };

  async function account(role: Role) {
    const { name } = await createAccount(parts, { name: `${role}-${randomBytes(4).toString("hex")}`, role });
    return { name, ...(await issueToken(parts, name)) };
  }

  async function serve(handlers: AppOptions["handlers"], options: Partial<AppOptions> = {}) {
    const app = await buildApp({ ...parts, handlers, ...options });
    const url = await app.listen({ host: "127.0.0.1", port: 0 });
    onTestFinished(() => {
      const closing = app.close();
      app.server.closeAllConnections();
      return closing;
    });
    const open = (route: string, { token, key, json, body, headers, signal }: Sending = {}) => {
      const [method, path] = route.split(" ");
      const all = { ...(token && { authorization: `Bearer ${token}` }), ...(key && { "idempotency-key": key }) };
      const content = json === undefined ? body : JSON.stringify(json);
      return fetch(url + path, { method, headers: { ...all, ...headers }, body: content, signal });
    };
    const send = async (route: string, sending?: Sending) => {
      const response = await open(route, sending);
      const text = await response.text();
      const body = /json/.test(response.headers.get("content-type") ?? "") ? JSON.parse(text) : text;
      return { status: response.status, headers: response.headers, body, code: body.code as string | undefined };
    };
    return { app, url, open, send };
  }

  return {
    parts,
    databaseUrl: store.url,
    logs,
    account,
    serve,
    skip: (seconds: number) => void (now += seconds * 1000),
  };
}

export const JOB = "1".repeat(64);
export const SUBMISSION = { patch: JOB, repairs: [], setAside: [], committed: true };

export function deferred() {
  let resolve!: () => void;
  return { promise: new Promise<void>((done) => (resolve = done)), resolve };
}

/** A request whose headers are sent at once, and whose body is up to the test. */
export function rawRequest(url: string, route: string, token: string, headers: OutgoingHttpHeaders) {
  const [method, path] = route.split(" ");
  const request = http(url + path, { method, agent: false, headers: { authorization: `Bearer ${token}`, ...headers } });
  const answer = new Promise<{ status: number | undefined; code: string | undefined }>((resolve, reject) => {
    request.on("error", reject).on("response", async (response) => {
      resolve({ status: response.statusCode, code: ((await readJson(response)) as { code?: string }).code });
    });
  });
  request.flushHeaders();
  return { request, answer };
}
