import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { apiDuties } from "../../services/api/api-duties.js";
import { revokeToken } from "../../services/jobs/accounts/tokens.js";
import type { Caller } from "../../services/jobs/caller.js";
import { connect } from "../../services/store/connect.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import type { JobEvent } from "../../services/wire/job.js";
import { apiWorld, deferred, JOB, SUBMISSION } from "./api.js";

const { parts, databaseUrl, account, serve, skip } = await apiWorld();
const { token } = await account("agent");
const PATCH = `POST /v1/jobs/${JOB}/patch`;
const PATIENCE = { timeout: 60_000 };

/** A handler that notes each call's session, and first does what the test says. */
function counted(first: () => Promise<unknown> = async () => undefined) {
  const sessions: string[] = [];
  const entered = deferred();
  const submitPatch = async ({ caller }: { caller: Caller }) => {
    const call = sessions.push(caller.session);
    entered.resolve();
    if (call === 1) await first();
    return { ...SUBMISSION, setAside: [`SECRET ${call}`] };
  };
  return {
    sessions,
    entered: entered.promise,
    handlers: { submitPatch },
    write: { token, key: randomUUID(), body: "a" },
  };
}

describe("an idempotency key", () => {
  test("replays the first answer, on any server, and keeps it unreadable", async () => {
    const { sessions, handlers, write } = counted();
    const first = await (await serve(handlers)).send(PATCH, write);
    const again = await (await serve(handlers)).send(PATCH, write);
    expect([again.status, again.body, sessions.length]).toEqual([202, first.body, 1]);
    expect([first, again].map(({ headers }) => headers.get("idempotent-replayed"))).toEqual([null, "true"]);
    const rows = await parts.db.selectFrom("idempotency_keys").selectAll().execute();
    expect(rows.flatMap(Object.values).join()).not.toMatch(new RegExp(`SECRET|${write.key}`));
  });

  test("is refused for another request, but is free for another account and after a day", async () => {
    const { sessions, handlers, write } = counted();
    const { send } = await serve(handlers);
    await send(PATCH, write);
    const reused = { status: 422, code: "IDEMPOTENCY_KEY_REUSED" };
    expect(await send(PATCH, { ...write, body: "b" })).toMatchObject(reused);
    expect(await send(PATCH.replace(JOB, "2".repeat(64)), write)).toMatchObject(reused);
    expect((await send(PATCH, { ...write, key: "k".repeat(256) })).code).toBe("IDEMPOTENCY_KEY_INVALID");
    await send(PATCH, { ...write, token: (await account("agent")).token });
    const after = async (seconds: number) => {
      skip(seconds);
      await apiDuties(parts)[0]!.round(new AbortController().signal);
      return (await send(PATCH, { ...write, body: "b" })).status;
    };
    expect([await after(86_399), await after(1), new Set(sessions).size]).toEqual([422, 202, 3]);
  });

  test("lets a refused request be tried again, in the same session", async () => {
    const { sessions, handlers, write } = counted(() => Promise.reject(new Refusal("NOT_YET", "No.")));
    const { send } = await serve(handlers);
    expect([(await send(PATCH, write)).status, (await send(PATCH, write)).status]).toEqual([422, 202]);
    expect(sessions).toEqual([sessions[0], sessions[0]]);
  });

  test("makes one call of requests that race", async () => {
    const { sessions, handlers, write } = counted();
    const options = { limits: { leaseMs: 60_000 } };
    const servers = [await serve(handlers, options), await serve(handlers, options)];
    const answers = await Promise.all([...servers, ...servers, ...servers].map(({ send }) => send(PATCH, write)));
    expect(answers.map(({ body }) => body.setAside)).toEqual(Array(6).fill(["SECRET 1"]));
    expect(sessions).toHaveLength(1);
  });

  test("tells a retry to come back while the first attempt lives, and keeps a late answer", async () => {
    const held = deferred();
    const { sessions, entered, handlers, write } = counted(() => held.promise);
    const hasty = await serve(handlers, { limits: { answerMs: 1, leaseMs: 60_000 } });
    expect((await hasty.send(PATCH, write)).code).toBe("ANSWER_TOO_SLOW");
    await entered;
    const { send } = await serve(handlers, { limits: { leaseMs: 20 } });
    const { status, code, headers } = await send(PATCH, write);
    expect([status, code, headers.get("retry-after")]).toEqual([409, "IDEMPOTENCY_IN_PROGRESS", "1"]);
    held.resolve();
    await expect.poll(async () => (await send(PATCH, write)).body.setAside, PATIENCE).toEqual(["SECRET 1"]);
    expect(sessions).toHaveLength(1);
  });

  test("is renewed while its attempt lives, and taken over by one retry once that falls silent", async () => {
    const held = deferred();
    const { sessions, entered, handlers, write } = counted(() => held.promise);
    const [db, limits] = [connect(databaseUrl), { leaseMs: 200 }];
    const lost = (await serve(handlers, { db, limits })).send(PATCH, write);
    await entered;
    const row = parts.db.selectFrom("idempotency_keys").where("session", "=", sessions[0]!);
    const lease = async () => (await row.select(sql<string>`leased_until::text`.as("end")).execute())[0]!.end;
    await expect.poll(lease, PATIENCE).not.toBe(await lease());
    await db.destroy();
    const { send } = await serve(handlers, { limits });
    expect((await send(PATCH, write)).body.setAside).toEqual(["SECRET 2"]);
    expect(sessions).toEqual([sessions[0], sessions[0]]);
    held.resolve();
    await lost;
  });
});

describe("an event stream", () => {
  const FOLLOW = `GET /v1/jobs/${JOB}/events`;
  const event = (id: number): JobEvent => {
    return { id: String(id), job: JOB, type: "funded", at: "2030-01-01T00:00:00Z", state: "open", deadline: 1 };
  };
  const signals: AbortSignal[] = [];
  const silent = {
    followJob: async ({ signal }: { signal: AbortSignal }) => {
      signals.push(signal);
      return { [Symbol.asyncIterator]: () => ({ next: () => new Promise<never>(() => undefined) }) };
    },
  };

  test("resumes after the last event, and sends only what the schema names", async () => {
    async function* after(id: number) {
      yield* [1, 2].map((step) => ({ ...event(id + step), runsOver: "SECRET" }));
    }
    const { send } = await serve({ followJob: async ({ lastEventId }) => after(Number(lastEventId)) });
    const { body, headers } = await send(FOLLOW, { headers: { "last-event-id": "7" } });
    expect(headers.get("content-type")).toMatch(/^text\/event-stream/);
    expect(body).toBe([8, 9].map((id) => `id: ${id}\ndata: ${JSON.stringify(event(id))}\n\n`).join(""));
  });

  test("is refused like any request", async () => {
    const followJob = () => Promise.reject(new Refusal("JOB_NOT_FOUND", "No."));
    const { send } = await serve({ followJob }, { limits: { streamsPerCaller: 1 } });
    expect([(await send(FOLLOW)).status, (await send(FOLLOW)).status]).toEqual([404, 404]);
  });

  test("has heartbeats, and ends once its token is revoked", async () => {
    const follower = await account("client");
    const { body } = await (await serve(silent, { limits: { heartbeatMs: 5 } })).open(FOLLOW, follower);
    let text = "";
    for await (const chunk of body!.pipeThrough(new TextDecoderStream())) {
      if (text === "") await revokeToken(parts, follower.id);
      text += chunk;
    }
    expect(text).toMatch(/^(:\n\n)+$/);
  });

  test("counts against its caller until it hangs up, and ends when the service stops", async () => {
    const { app, open, send } = await serve(silent, { limits: { streamsPerCaller: 1 } });
    const [first, anonymous] = [await open(FOLLOW, { token }), await open(FOLLOW)];
    expect(await send(FOLLOW, { token })).toMatchObject({ status: 429, code: "TOO_MANY_STREAMS" });
    await first.body!.cancel();
    await expect.poll(() => signals.slice(-2).map(({ aborted }) => aborted), PATIENCE).toEqual([true, false]);
    const second = await open(FOLLOW, { token });
    await app.close();
    expect([await second.text(), await anonymous.text()]).toEqual(["", ""]);
  });

  test("takes no more events than its reader does", async () => {
    const ended = deferred();
    let made = 0;
    async function* flood() {
      try {
        while (made < 1000) yield { ...event(made++), reason: "x".repeat(100_000) };
      } finally {
        ended.resolve();
      }
    }
    const response = await (await serve({ followJob: async () => flood() })).open(FOLLOW);
    await response.body!.cancel();
    await ended.promise;
    expect(made).toBeLessThan(500);
  });
});
