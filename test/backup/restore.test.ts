import { randomUUID } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { Header } from "tar";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { createClient, type JobView } from "../../services/client/index.js";
import type { Call } from "../../services/escrow/calls.js";
import { findReceipt } from "../../services/gate/records/receipts.js";
import { issueReceipt } from "../../services/gate/steps/judge-job.js";
import { runPatch } from "../../services/gate/steps/work-here.js";
import { makeBackup } from "../../services/jobs/backup/make-backup.js";
import { restoreBackup } from "../../services/jobs/backup/restore-backup.js";
import { AS_SERVICE } from "../../services/jobs/context-of.js";
import { runsEnded } from "../../services/jobs/life/run-progress.js";
import { findJob } from "../../services/jobs/records/job-record.js";
import { readEntries } from "../../services/journal/read-entries.js";
import { withoutPassword } from "../../services/store/dump.js";
import { ARCHIVE_LIMITS } from "../../services/verdict/archive/limits.js";
import { readArchive } from "../../services/verdict/archive/read-archive.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { RIGHT } from "../gate/small-task.js";
import { AS, refusalOf, runOnce } from "../gate/world.js";
import { admittedTask, eventually } from "../serve/served.js";
import { fixbond } from "../support/command.js";
import { emptyDatabase, testDatabase } from "../support/database.js";
import { type Party, serviceHome, startService, type TestService } from "../support/service.js";

const folder = mkdtempSync(join(inject("home"), "backups-"));
const [file, clock] = [join(folder, "backup.tar"), () => new Date()];

let service: TestService;
let [client, agent, unlucky, reviewer] = [] as Party[] as [Party, Party, Party, Party];
/** By the time of the backup: judged; queued; queued, and judged later; claimed, and submitted later. */
let [judged, queued, overtaken, lost] = [] as JobView[] as [JobView, JobView, JobView, JobView];
let old: { receipt: Uint8Array; laterReceipt: string | null; entries: unknown[]; home: string };
let restored: { journalSize: number; liveJobs: number };

const as = ({ token }: Party) => createClient({ url: service.url, token });
const send = ({ signer }: Party, call: Call) => service.parts.escrow.send(signer, call, randomUUID());
const reaches = ({ id: job }: JobView, expected: Partial<JobView>) =>
  eventually(async () => expect(await service.operator.getJob({ job })).toMatchObject(expected));

async function submit(by: Party, { id: job, terms }: JobView): Promise<void> {
  await send(by, { type: "submit", job: terms, patch: sha256(RIGHT) });
  await as(by).submitPatch({ job, body: RIGHT });
}

async function judge(job: JobView): Promise<void> {
  await runPatch(service.parts.gate, AS.worker, job.id, runOnce);
  await runsEnded(service.parts, job.id);
  await reaches(job, { state: "judged" });
}

// A service on a shared database is backed up, goes on, and is restored to a private one. Its chain has moved on.
beforeAll(async () => {
  service = await startService({ chain: "local", worker: false });
  const { party, home, parts } = service;
  const worker = await service.addWorker();
  [client, agent, unlucky, reviewer] = await Promise.all([
    party("client"),
    party("agent"),
    party("agent"),
    party("reviewer"),
  ]);
  const task = await admittedTask(client.client);
  await worker.stop();
  const claimed = async (by: Party): Promise<JobView> => {
    const job = await client.client.openJob({ body: { task, bounty: "100", deposit: "5" } });
    await send(client, { type: "fund", terms: job.terms, signature: job.signature });
    await send(by, { type: "claim", job: job.terms });
    return job;
  };
  [judged, queued, overtaken, lost] = await Promise.all([
    claimed(agent),
    claimed(agent),
    claimed(agent),
    claimed(unlucky),
  ]);
  for (const job of [judged, queued, overtaken]) await submit(agent, job);
  await judge(judged);
  const env = { FIXBOND_HOME: home, DATABASE_URL: parts.databaseUrl };
  expect(await fixbond(["backup", file], { env })).toMatchObject({ status: 0, stderr: "" });

  await Promise.all([judge(overtaken), submit(unlucky, lost)]);
  const { receipt: laterReceipt } = await agent.client.getJob({ job: overtaken.id });
  old = {
    home,
    laterReceipt,
    receipt: await agent.client.getReceipt({ job: judged.id }),
    entries: await readEntries(parts.db),
  };
  await service.stop();

  const fresh = serviceHome();
  const ended = await fixbond(["restore", file, "--json"], { env: { FIXBOND_HOME: fresh } });
  expect(ended).toMatchObject({ status: 0, stderr: "" });
  restored = JSON.parse(ended.stdout);
  const [taken, latest] = [fresh, home].map((one) => join(one, "chain/history.jsonl")) as [string, string];
  expect(readFileSync(latest, "utf8")).toContain(readFileSync(taken, "utf8"));
  copyFileSync(latest, taken);
  service = await startService({ chain: "local", home: fresh, flags: { databaseUrl: "" } });
}, 900_000);
afterAll(() => service?.stop());

test("tokens, receipts and tasks are as they were, and the queued job is judged", async () => {
  expect([statSync(file).mode & 0o777, readdirSync(folder), restored.liveJobs]).toEqual([0o600, ["backup.tar"], 4]);
  expect(await as(agent).getReceipt({ job: judged.id })).toEqual(old.receipt);
  expect(Buffer.from(await as(client).downloadFix({ job: judged.id })).toString()).toContain("+VALUE = 2");
  await reaches(queued, { state: "judged", verdict: "PASS" });
});

test("the journal keeps the backup's entries, and says where it forks", async () => {
  const [entries, size] = [await readEntries(service.parts.db), restored.journalSize];
  expect(entries.slice(0, size)).toEqual(old.entries.slice(0, size));
  expect([entries[size], old.entries[size]]).toMatchObject([{ event_type: "restore" }, { event_type: "decision" }]);
});

test("a verdict from after the backup goes to the reviewer, and its job gets no second receipt", async () => {
  await reaches(overtaken, { state: "held", hold: "freeze", verdict: "PASS", receipt: old.laterReceipt });
  expect(await findReceipt(service.parts.db, overtaken.id)).toBeUndefined();
  expect((await as(reviewer).getHold({ job: overtaken.id })).diff).toContain("+VALUE = 2");
  const files = await readArchive(await as(reviewer).downloadHold({ job: overtaken.id }), ARCHIVE_LIMITS);
  expect([files.has("fix.patch"), files.has("receipt.json")]).toEqual([true, false]);
});

test("a patch that the backup lacks earns no FAIL, and can be uploaded again", async () => {
  await reaches(lost, { stage: "awaiting_patch" });
  await service.skip(3600);
  await eventually(async () => {
    const { due, deadline, stage } = (await findJob(service.parts.db, lost.id))!;
    expect([stage, due]).toEqual(["awaiting_patch", deadline]);
  });
  expect(await refusalOf(issueReceipt(service.parts.gate, AS_SERVICE, lost.id))).toBe("PATCH_AWAITED");
  await as(unlucky).submitPatch({ job: lost.id, body: RIGHT });
  await reaches(lost, { state: "judged", verdict: "PASS" });
});

test("every job then settles, and a backup of the private database restores into a shared one", async () => {
  await service.skip(7 * 86_400);
  for (const job of [judged, queued, overtaken, lost]) await reaches(job, { outcome: "pay" });
  expect(await as(client).downloadFix({ job: overtaken.id })).toEqual(await as(client).downloadFix({ job: judged.id }));
  expect([await as(agent).getBalances(), await as(unlucky).getBalances()]).toMatchObject([
    { credit: "315" },
    { credit: "105" },
  ]);

  const [second, { url, drop }] = [join(folder, "second.tar"), await emptyDatabase()];
  onTestFinished(drop);
  await makeBackup({ home: service.home, databaseUrl: undefined, clock }, second);
  const { journalSize, liveJobs } = await restoreBackup({ home: serviceHome(), databaseUrl: url, clock }, second);
  expect([journalSize > restored.journalSize, liveJobs]).toEqual([true, 0]);
});

test("nothing is replaced, and nothing is backed up with another database's key", async () => {
  const [{ url }, fresh, other] = [await testDatabase(), serviceHome(), join(folder, "other.tar")];
  const backUp = (home: string, databaseUrl: string | undefined, path = other) =>
    refusalOf(makeBackup({ home, databaseUrl, clock }, path));
  const restore = (home: string, databaseUrl?: string) => refusalOf(restoreBackup({ home, databaseUrl, clock }, file));
  expect(await backUp(service.home, undefined, file)).toBe("OUT_EXISTS");
  expect(await backUp(service.home, undefined, join(folder, "absent/backup.tar"))).toBe("OUT_UNWRITABLE");
  for (const [home, databaseUrl] of [[fresh], [old.home], [old.home, url]] as [string, string?][])
    expect(await backUp(home, databaseUrl)).toBe("NOTHING_TO_BACK_UP");
  expect([await restore(old.home), await restore(fresh, url)]).toEqual(["RESTORE_NOT_EMPTY", "RESTORE_NOT_EMPTY"]);
  mkdirSync(join(fresh, "keys"));
  writeFileSync(join(fresh, "keys/task-store.key"), JSON.stringify({ key: "0".repeat(64) }));
  expect(await backUp(fresh, service.parts.databaseUrl)).toBe("TASK_KEY_WRONG");
  expect(readdirSync(folder).filter((name) => name.startsWith("other"))).toEqual([]);
});

function withMember(path: string, type: "File" | "SymbolicLink" = "File") {
  const header = new Header({ path, type, size: 0, mode: 0o600, ...(type === "SymbolicLink" && { linkpath: ".." }) });
  header.encode();
  return (whole: Buffer) => Buffer.concat([header.block!, whole]);
}

test.each<[string, (whole: Buffer) => Buffer]>([
  ["is empty", () => Buffer.alloc(0)],
  ["is no archive", () => Buffer.from("PGDMP".repeat(500))],
  ["is cut short", (whole) => whole.subarray(0, whole.length >> 1)],
  ["has a changed byte", (whole) => Buffer.from(whole).fill(0, whole.indexOf("PGDMP"), whole.indexOf("PGDMP") + 1)],
  ["has a file that it does not list", withMember("keys/extra.key")],
  ["has a path that leads out", withMember("keys/../../extra")],
  ["has a link", withMember("keys/link", "SymbolicLink")],
])("a backup that %s is refused, and leaves nothing", async (_, damage) => {
  const [home, damaged] = [mkdtempSync(join(folder, "home-")), join(folder, "damaged.tar")];
  writeFileSync(damaged, damage(readFileSync(file)));
  expect(await refusalOf(restoreBackup({ home, databaseUrl: undefined, clock }, damaged))).toBe("BACKUP_DAMAGED");
  expect([readdirSync(home), existsSync(join(folder, "extra"))]).toEqual([[], false]);
});

test.each([
  ["postgresql://ann:hunter2@db:5432/app?sslmode=verify-full", "postgresql://ann@db:5432/app?sslmode=verify-full"],
  ["postgres://ann:a:b@c@[::1]:5432/app", "postgres://ann@[::1]:5432/app"],
  ["postgres://db:5432/app?user=ann@home&pass%77ord=hunter2", "postgres://db:5432/app?user=ann@home"],
  ["postgresql://ann@/app?host=/run/postgresql", "postgresql://ann@/app?host=/run/postgresql"],
])("%s goes on a command line as %s", (url, shown) => expect(withoutPassword(url)).toBe(shown));
