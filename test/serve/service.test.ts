import { once } from "node:events";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { packageRoot } from "../../sandbox/package-root.js";
import { SETTING_NAMES } from "../../services/cli/serve/setting-names.js";
import { allItems } from "../../services/client/index.js";
import { SHIPPED_POLICY } from "../../services/gate/policy/files/read-policy-folder.js";
import { authenticate } from "../../services/jobs/accounts/authenticate.js";
import { issueWorkerToken, offerFirstToken } from "../../services/jobs/accounts/local-tokens.js";
import { notify } from "../../services/jobs/notifications.js";
import { countTrust } from "../../services/jobs/trust/count-trust.js";
import { Journal } from "../../services/journal/journal.js";
import { WitnessFolder } from "../../services/journal/witness/witness-folder.js";
import { witnessServer } from "../../services/journal/witness/witness-server.js";
import { changeList } from "../../services/signing/keys/change-list.js";
import { openJournalSigner } from "../../services/signing/keys/open-journal-signer.js";
import type { Database } from "../../services/store/database.js";
import { decisionDigest, decisionOf } from "../../verifier-js/format/decision.js";
import { parseCheckpoint } from "../../verifier-js/journal/checkpoint.js";
import { COSIGNATURE, cosignedAt } from "../../verifier-js/journal/signed-note.js";
import { parseVerifierKey } from "../../verifier-js/journal/verifier-key.js";
import { RIGHT } from "../gate/small-task.js";
import { testDatabase } from "../support/database.js";
import { startRedis, type TestRedis } from "../support/redis.js";
import { serviceHome, startService, type TestService } from "../support/service.js";
import { admittedTask, eventually } from "./served.js";

const MANUAL = readFileSync(join(packageRoot, "docs/operating.md"), "utf8");
const clock = () => new Date();
let [service, redis, witness, policy] = [] as unknown as [TestService, TestRedis, Server, string];

beforeAll(async () => {
  const home = serviceHome();
  cpSync(SHIPPED_POLICY, (policy = join(home, "policy")), { recursive: true });
  const folder = await WitnessFolder.create(home, "witness.example");
  const { name, publicKey } = folder.key;
  const key = { algorithm: "ed25519", publicKey } as const;
  await changeList(home, { kind: "issue", role: "witness", key, name }, { now: clock() });
  const { origin, signer } = await openJournalSigner(home, clock());
  const logs = [{ name: origin, publicKey: signer.key.publicKey }];
  witness = witnessServer({ folder, logs, clock, warn: () => undefined }).listen(0, "127.0.0.1");
  [redis] = await Promise.all([startRedis(), once(witness, "listening")]);
  const witnesses = `${name}=http://127.0.0.1:${(witness.address() as AddressInfo).port}`;
  const flags = { policy, witnesses, redisUrl: redis.url, trustProxy: "127.0.0.1", metricsReaders: "prometheus" };
  service = await startService({ home, flags });
});

afterAll(async () => {
  await service.stop();
  witness.close().closeAllConnections();
  await redis.stop();
});

const metrics = async () => Buffer.from(await service.operator.getMetrics()).toString();

function cutConnections(db: Database) {
  const others = sql`pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()`;
  return sql`select pg_terminate_backend(pid) from ${others}`.execute(db);
}

async function unready(): Promise<string> {
  const response = await fetch(`${service.url}/readyz`);
  const { checks } = (await response.json()) as { checks: Record<string, boolean> };
  return [response.status, ...Object.keys(checks).filter((name) => !checks[name])].join(" ");
}

test("it outlasts Redis, its database connections and a bad policy, and says which part is out", async () => {
  const { db, notifications } = service.parts;
  const before = (await service.anonymous.getService()).policy;
  await redis.stop();
  writeFileSync(join(policy, "stray.yaml"), "action: nothing\n");
  await eventually(async () => expect(await unready()).toBe("503 queue policy"));
  expect(await metrics()).toContain('fixbond_ready{part="queue"} 0');
  await eventually(() => expect(service.logs.join("")).toContain("A new policy was refused"));
  expect((await service.anonymous.getService()).policy).toBe(before);

  const heard: (string | undefined)[] = [];
  notifications.on("test", (payload) => heard.push(payload));
  await eventually(() => expect(heard).toEqual([undefined]));
  await cutConnections(db);
  await eventually(() => expect(heard).toEqual([undefined, undefined]));
  await notify(db, "test", "again");
  await eventually(() => expect(heard.at(-1)).toBe("again"));

  await redis.restart();
  rmSync(join(policy, "stray.yaml"));
  await eventually(async () => expect(await unready()).toBe("200"));
  expect(service.logs.join("")).not.toContain(new URL(redis.url).password);
});

test("an overturned verdict shows in the trust record and the metrics, and a witness cosigns its journal", async () => {
  const { party, anonymous } = service;
  const [client, agent, reviewer] = await Promise.all([party("client"), party("agent"), party("reviewer")]);
  await expect(client.client.useFaucet()).rejects.toMatchObject({ status: 404, code: "FAUCET_NOT_FOUND" });
  const task = await admittedTask(client.client);
  const { id: job, terms } = await client.client.openJob({ body: { task, bounty: "100" } });
  await client.client.fundJob({ job });
  await agent.client.claimJob({ job });
  await agent.client.submitPatch({ job, body: RIGHT });
  for await (const event of agent.client.followJob({ job })) if (event.verdict) break;
  const { receipt, deadline } = await client.client.disputeJob({ job });
  const nearest = `fixbond_nearest_deadline_timestamp_seconds{state="held"} ${deadline}\n`;
  await eventually(async () => expect(await metrics()).toContain(nearest));
  expect(await metrics()).toMatch(/_jobs\{state="held"\} 1\n[^]*_verdicts_total\{verdict="PASS"\} 1\n/);
  expect(await metrics()).toMatch(/^fixbond_worker_last_seen_timestamp_seconds\{worker="worker-\w+"\} \d{10}/m);

  const held = { pass: 1, fail: 0, inconclusive: 0, holds: 1, disputes: 1, overturns: 0 };
  expect(await anonymous.getTrust()).toMatchObject({ totals: held, wrongVerdicts: [] });
  const decision = { job, receipt: receipt!, outcome: "refund", reasonText: "It is no fix." } as const;
  const signature = await reviewer.signer.signDigest(decisionDigest(terms, decisionOf(decision)));
  await reviewer.client.postDecision({ job, body: { ...decision, signature } });
  const trust = await countTrust(service.parts.db, clock());
  expect(trust.totals).toEqual({ ...held, overturns: 1 });
  expect(trust.days.at(-1)).toMatchObject({ day: trust.wrongVerdicts[0]!.at.slice(0, 10), overturns: 1 });
  expect(trust.wrongVerdicts).toMatchObject([{ job, receipt, verdict: "PASS", outcome: "refund" }]);
  expect(trust.secondCheck).toContainEqual({ channel: "verdict", agree: 1, disagree: 0, unsure: 0 });
  const later = await countTrust(service.parts.db, new Date(Date.now() + 91 * 86_400_000));
  expect(later).toMatchObject({ days: [], totals: trust.totals });

  const witnessKey = parseVerifierKey((await anonymous.getService()).witnesses[0]!, COSIGNATURE)!;
  await eventually(async () => {
    const [indexes, checkpoints] = [[] as number[], []];
    for await (const { index } of allItems(anonymous.readJournal, { limit: 7 })) indexes.push(index);
    for await (const one of allItems(anonymous.listCheckpoints, { limit: 1 })) checkpoints.push(one);
    expect(indexes).toEqual([...Array(checkpoints[0]!.size).keys()]);
    expect(checkpoints).toEqual((await anonymous.listCheckpoints({ limit: 100 })).items);
    expect(cosignedAt(parseCheckpoint(checkpoints[0]!.note)!.note, witnessKey)).toBeDefined();
  });
});

test("behind a proxy, the metrics are for operators and the named accounts alone", async () => {
  const [reader, other] = [await service.party("client", "prometheus"), await service.party("client")];
  await expect(service.anonymous.getMetrics()).rejects.toMatchObject({ status: 401 });
  await expect(other.client.getMetrics()).rejects.toMatchObject({ status: 403 });
  const text = Buffer.from(await reader.client.getMetrics()).toString();
  expect(text).toContain('fixbond_http_requests_total{route="GET /metrics",status="403"} 1');
});

test("the manual names every setting and metric, and only those that exist", async () => {
  const served = [...(await metrics()).matchAll(/^# TYPE (fixbond_\w+|process_resident_\w+)/gm)].map(
    ([, name]) => name,
  );
  expect(new Set(MANUAL.match(/\b(fixbond|process)_\w+/g))).toEqual(new Set(served));
  const { rules } = parse(/```yaml\n([^`]*(?:`[^`]+)*)```/.exec(MANUAL)![1]!).groups[0];
  for (const { expr } of rules) expect(expr).toMatch(/fixbond_/);
  const rows = [...MANUAL.matchAll(/^\| `(--[\w-]+)` +\| `(\w+)`/gm)].map(([, flag, variable]) => [flag, variable]);
  expect(rows).toEqual(Object.values(SETTING_NAMES).map(([flag, variable]) => [flag.split(" ")[0], variable]));
});

test("the first token is offered until it has been shown, and a worker's lasts only while it is renewed", async () => {
  const { db } = await testDatabase();
  let now = Date.now();
  const parts = { db, clock: () => new Date(now), journal: new Journal(db, clock) };
  const offered: (string | undefined)[] = [];
  const lost = offerFirstToken(parts, (token) => (offered.push(token), Promise.reject(new Error("no output"))));
  await expect(lost).rejects.toThrow("no output");
  await offerFirstToken(parts, async (token) => void (offered.push(token), await cutConnections(db)));
  await offerFirstToken(parts, async (token) => void offered.push(token));
  expect(offered.map((token) => typeof token)).toEqual(["string", "string", "undefined"]);
  await expect(authenticate(parts, offered[0]!)).rejects.toThrow("revoked");
  expect(await authenticate(parts, offered[1]!)).toMatchObject({ role: "operator" });

  const { token, renewal, close } = await issueWorkerToken(parts, "bubblewrap");
  now += 601_000;
  await expect(authenticate(parts, token)).rejects.toThrow("expired");
  await renewal.round(new AbortController().signal);
  expect(await authenticate(parts, token)).toMatchObject({ role: "worker" });
  await close();
  await renewal.round(new AbortController().signal);
  await expect(authenticate(parts, token)).rejects.toThrow("revoked");
});
