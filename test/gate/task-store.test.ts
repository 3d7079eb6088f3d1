import { randomBytes, randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, inject, test } from "vitest";
import { keepPatch } from "../../services/gate/records/patches.js";
import { decodeTask, encodeTask } from "../../services/gate/tasks/encode-task.js";
import { encryptedTaskStore } from "../../services/gate/tasks/encrypted-task-store.js";
import { isLarge, LARGE_BYTES } from "../../services/gate/tasks/store/is-large.js";
import { masterKeyPath } from "../../services/gate/tasks/store/master-key.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { abandonedSeal } from "../../services/verdict/screening/screen-task.js";
import { jsonDigest } from "../../services/verdict/screening/seal.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { parseSettings } from "../../services/verdict/task/parse-settings.js";
import type { Task } from "../../services/verdict/task/task.js";
import { MIB } from "../../services/verdict/tree/limits.js";
import { freshDatabase } from "../support/database.js";
import { MARKER, smallTask } from "./small-task.js";

const newHome = (): string => mkdtempSync(join(inject("home"), "store-"));
const [{ db, close }, home, SMALL] = [await freshDatabase(), newHome(), loadTask(smallTask())];
const tasks = encryptedTaskStore(db, home);
afterAll(close);

async function add(task: Task = SMALL, store = tasks) {
  const [upload, seal] = [randomUUID(), abandonedSeal(task)];
  const digest = jsonDigest(seal);
  const row = { upload, task: digest, owner: "client", title: "", created_at: new Date() };
  await db.insertInto("gate_tasks").values(row).execute();
  await store.add(upload, task);
  await store.keepScreening(upload, task, { seal, runs: { base: [], reference: [] } });
  return { upload, digest, seal };
}

const rowsOf = (upload: string) => db.updateTable("task_secrets").where("upload", "=", upload);

test("stores that start at once agree on one key, which only its owner can read", async () => {
  const added = await Promise.all([1, 2, 3].map(() => add(SMALL, encryptedTaskStore(db, home))));
  for (const { digest, seal } of added) expect(await tasks.open(digest)).toEqual({ task: SMALL, seal });
  expect(statSync(masterKeyPath(home)).mode & 0o777).toBe(0o600);
});

test("a missing or wrong key is named, nothing is written under another, and the right one works again", async () => {
  const { digest } = await add();
  const other = newHome();
  const [store, path] = [encryptedTaskStore(db, other), masterKeyPath(other)];
  await expect(store.open(digest)).rejects.toMatchObject({ code: "TASK_KEY_MISSING" });
  await expect(add(SMALL, store)).rejects.toThrow(path);
  expect(existsSync(path)).toBe(false);
  mkdirSync(dirname(path));
  for (const text of [JSON.stringify({ key: "ab".repeat(32) }), ""]) {
    writeFileSync(path, text);
    await expect(store.openPublic(digest)).rejects.toMatchObject({ code: "TASK_KEY_WRONG" });
    await expect(add(SMALL, store)).rejects.toMatchObject({ code: "TASK_KEY_WRONG" });
  }
  copyFileSync(masterKeyPath(home), path);
  expect((await store.open(digest)).task).toEqual(SMALL);
});

test.each([0, 4 * MIB, 4 * MIB + 1])("a secret of %i bytes comes back whole", async (size) => {
  const [{ digest }, content] = [await add(), randomBytes(size)];
  await tasks.keep(digest, "secret", content);
  expect((await tasks.read(digest, "secret")).equals(content)).toBe(true);
});

test("a task is large by its files, and a job by those or by a patch of its own", async () => {
  const bulk = Buffer.alloc(LARGE_BYTES);
  const [small, large] = [await add(), await add({ ...SMALL, bugReport: bulk })];
  const jobOn = async ({ digest: task }: typeof small, patch: Buffer) => {
    const key = { task, job: randomUUID(), patch: "digest", agent: "agent", actor: "agent" };
    await db.insertInto("gate_terms").values({ job: key.job, task, terms: "{}", signature: "" }).execute();
    await db.transaction().execute((tx) => keepPatch(tx, tasks, key, patch, { repairs: [], setAside: [] }));
    return { job: key.job };
  };
  const jobs = [await jobOn(small, Buffer.alloc(1)), await jobOn(small, bulk), await jobOn(large, Buffer.alloc(1))];
  const found = await Promise.all([small, large, ...jobs].map((subject) => isLarge(db, subject)));
  expect(found).toEqual([false, true, false, true, true]);
});

test("a row that is changed, renamed, cut off or led to by another digest is refused", async () => {
  const [{ upload, digest }, other] = [await add(), await add()];
  const isDamaged = (reading: Promise<unknown>) => expect(reading).rejects.toMatchObject({ code: "TASK_DAMAGED" });
  for (const name of ["changed", "one job's"]) await tasks.keep(upload, name, Buffer.from("text"));
  await tasks.keep(upload, "long", randomBytes(4 * MIB + 1));
  await rowsOf(upload)
    .where("name", "=", "changed")
    .set({ content: randomBytes(32) })
    .execute();
  await rowsOf(upload).where("name", "=", "one job's").set({ name: "another's" }).execute();
  await rowsOf(upload).where("name", "=", "long").set({ last: true }).execute();
  for (const name of ["changed", "one job's", "another's", "long"]) await isDamaged(tasks.read(upload, name));

  await db.updateTable("gate_tasks").set({ task: null }).where("upload", "=", upload).execute();
  await db.updateTable("gate_tasks").set({ task: digest }).where("upload", "=", other.upload).execute();
  await isDamaged(tasks.open(digest));
});

test("the public part names nothing hidden", async () => {
  const names = `exclude: [test_${MARKER}]\ninputs: [${MARKER}]\nrepo_tests: [value.py, ${MARKER}]\n`;
  const settingsFile = Buffer.concat([SMALL.settingsFile, Buffer.from(names)]);
  const shown = await tasks.openPublic(
    (await add({ ...SMALL, settingsFile, settings: parseSettings(settingsFile) })).digest,
  );
  expect(shown).toMatchObject({ bugReport: SMALL.bugReport, settings: { runs: 2, repoTests: ["value.py"] } });
  expect(JSON.stringify(shown)).not.toContain(MARKER);
  expect(await shown.readRepo()).toEqual(SMALL.repo);
});

test("any task survives encoding, and bytes that are cut short or padded are refused", () => {
  const content = fc.uint8Array().map((bytes) => Buffer.from(bytes));
  const entry = fc.record({ kind: fc.constantFrom("file" as const, "executable" as const), content });
  const tree = fc.array(entry).map((entries) => new Map(entries.map((one, at) => [`é "${at}"/a.py`, one])));
  const patches = tree.filter(({ size }) => size > 0);
  const parts = fc.record(
    { bugReport: content, reference: content, repo: tree, hidden: tree, alternatives: patches, wrong: patches },
    { requiredKeys: ["bugReport", "repo", "hidden"] },
  );
  const property = fc.property(parts, fc.nat(), (files, cut) => {
    const task = { settings: SMALL.settings, settingsFile: SMALL.settingsFile, ...files };
    const bytes = Buffer.concat(encodeTask(task));
    expect(decodeTask(new Uint8Array(bytes))).toEqual(task);
    expect(() => decodeTask(bytes.subarray(0, cut % bytes.length))).toThrow(Refusal);
    expect(() => decodeTask(Buffer.concat([bytes, Buffer.alloc(1)]))).toThrow(Refusal);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
  const escaping = new Map([["../a.py", { kind: "file", content: Buffer.alloc(0) } as const]]);
  expect(() => decodeTask(Buffer.concat(encodeTask({ ...SMALL, hidden: escaping })))).toThrow("../a.py");
});
