import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import fc from "fast-check";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { Journal } from "../../services/journal/journal.js";
import { proveEntry } from "../../services/journal/prove-entry.js";
import { readEntries, readPage } from "../../services/journal/read-entries.js";
import { signCheckpoint } from "../../services/journal/sign-checkpoint.js";
import { latestCheckpoint } from "../../services/journal/stored-checkpoints.js";
import { consistencyProof, inclusionProof, journalSize, treeHead } from "../../services/journal/tree/stored-tree.js";
import type { Database } from "../../services/store/database.js";
import { parseCheckpoint } from "../../verifier-js/journal/checkpoint.js";
import { NO_PREVIOUS, parseEntry } from "../../verifier-js/journal/entry.js";
import { leafHash, nodeHash, splitAt, verifyConsistency, verifyInclusion } from "../../verifier-js/journal/merkle.js";
import { isSignedBy } from "../../verifier-js/journal/signed-note.js";
import { testDatabase } from "../support/database.js";
import { clock, event, fill, keyOf, newLog, NOW } from "./sample.js";

/** RFC 6962's own definition, which shares nothing with the stored nodes. */
function rootByDefinition(leaves: string[]): string {
  if (leaves.length === 1) return leaves[0]!;
  const left = splitAt(leaves.length);
  return nodeHash(rootByDefinition(leaves.slice(0, left)), rootByDefinition(leaves.slice(left)));
}

async function expectOneChain(db: Database, size: number): Promise<string[]> {
  const stored = (await readPage(db)).map(({ text }) => Buffer.from(text));
  const leaves = stored.map(leafHash);
  const links = Array.from({ length: size }, (_, index) => ({ index, previous: leaves[index - 1] ?? NO_PREVIOUS }));
  expect(stored.map(parseEntry)).toMatchObject(links);
  expect(await treeHead(db, size)).toEqual({ size, root: rootByDefinition(leaves) });
  return leaves;
}

test("eight processes appending at once leave one unbroken chain", async () => {
  const { db, url } = await testDatabase();
  // Inside the package, so that the bundle finds its dependencies.
  mkdirSync(join(packageRoot, "node_modules/.cache"), { recursive: true });
  const folder = mkdtempSync(join(packageRoot, "node_modules/.cache/appender-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const outfile = join(folder, "appender.mjs");
  const entryPoints = [join(import.meta.dirname, "appender.ts")];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });

  const names = [..."abcdefgh"];
  const children = names.map((name) =>
    spawn(process.execPath, [outfile, url, name, "30"], { stdio: ["pipe", "pipe", "inherit"] }),
  );
  const exits = Promise.all(children.map(async (child) => (await once(child, "exit"))[0]));
  await Promise.race([exits, Promise.all(children.map((child) => once(child.stdout, "data")))]);
  for (const child of children) child.stdin.end();
  expect(await exits).toEqual(names.map(() => 0));

  await expectOneChain(db, 240);
  const entries = await readEntries(db);
  for (const name of names) {
    const numbers = entries.filter(({ actor_id }) => actor_id === name).map(({ parameters }) => parameters.number);
    expect(numbers).toEqual([...Array(30).keys()]);
  }
});

test("events that wait share a commit, and keep their order", async () => {
  const { db } = await testDatabase();
  const entries = await fill(db, 700);
  expect(entries.every(({ index, parameters }) => index === parameters.number)).toBe(true);
  expect(await readEntries(db, 698, 5)).toEqual(entries.slice(698));
  const { rows } = await sql`select count(distinct xmin::text)::int as commits from journal_entries`.execute(db);
  expect(rows).toEqual([{ commits: 3 }]);
});

test("every proof between small sizes verifies, and none with a hash changed", async () => {
  const { db } = await testDatabase();
  await fill(db, 21);
  const leaves = await expectOneChain(db, 21);
  const head = (size: number) => ({ size, root: rootByDefinition(leaves.slice(0, size)) });
  const spoiled = (proof: string[]) => proof.map((_, at) => proof.with(at, NO_PREVIOUS));
  for (let size = 1; size <= 21; size++) {
    const tree = head(size);
    for (let index = 0; index < size; index++) {
      const [inclusion, consistency] = await Promise.all([
        inclusionProof(db, index, size),
        consistencyProof(db, index + 1, size),
      ]);
      const included = (proof: string[]) => verifyInclusion(leaves[index]!, index, proof, tree);
      const consistent = (proof: string[]) => verifyConsistency(head(index + 1), tree, proof);
      expect([included(inclusion), consistent(consistency)]).toEqual([true, true]);
      expect([spoiled(inclusion).some(included), spoiled(consistency).some(consistent)]).toEqual([false, false]);
    }
  }
  const outOfRange = { diagnostic: { code: "JOURNAL_RANGE_INVALID" } };
  await expect(inclusionProof(db, 5, 5)).rejects.toMatchObject(outOfRange);
  await expect(consistencyProof(db, 1.5, 5)).rejects.toMatchObject(outOfRange);
  await expect(readPage(db, 0, 1001)).rejects.toMatchObject(outOfRange);
  await expect(treeHead(db, 22)).rejects.toMatchObject({ code: "JOURNAL_ENTRY_MISSING" });
});

test("an entry in a caller's transaction stands or falls with it", async () => {
  const { db } = await testDatabase();
  const journal = new Journal(db, clock);
  const abandoned = db.transaction().execute(async (transaction) => {
    await journal.appendIn(transaction, event(0));
    await signCheckpoint(transaction, newLog(), NOW);
  });
  await expect(abandoned).rejects.toThrow("inside a transaction");
  expect(await journalSize(db)).toBe(0);
  await db.transaction().execute((own) => Promise.all([1, 2].map((number) => journal.appendIn(own, event(number)))));
  await expectOneChain(db, 2);
});

test("a writer with an old snapshot fails instead of forking the chain", async () => {
  const { db } = await testDatabase();
  const journal = new Journal(db, clock);
  const stale = db
    .transaction()
    .setIsolationLevel("repeatable read")
    .execute(async (transaction) => {
      await journalSize(transaction);
      await journal.append(event(0));
      await journal.appendIn(transaction, event(1));
    });
  await expect(stale).rejects.toMatchObject({ code: "JOURNAL_UNWRITABLE" });
  await expectOneChain(db, 1);
});

test("the database refuses to change or remove what was written", async () => {
  const { db } = await testDatabase();
  await fill(db, 2);
  await signCheckpoint(db, newLog(), NOW);
  const columns = { journal_entries: "entry", journal_checkpoints: "note", journal_cosignatures: "line" };
  for (const [table, column] of Object.entries(columns)) {
    for (const change of [`update ${table} set ${column} = ''`, `delete from ${table}`, `truncate ${table} cascade`]) {
      for (const role of ["origin", "replica"]) {
        const statement = sql.raw(`set local session_replication_role = ${role}; ${change}`);
        await expect(db.transaction().execute((own) => statement.execute(own))).rejects.toThrow("append-only");
      }
    }
  }
  await expectOneChain(db, 2);
});

test("any JSON comes back as it went in, and a bad event fails alone", async () => {
  const { db } = await testDatabase();
  const journal = new Journal(db, clock);
  const text = fc.string({ unit: "binary" });
  const value = fc.oneof(text, fc.maxSafeInteger(), fc.array(fc.option(fc.boolean())), fc.dictionary(text, text));
  const good = [{ odd: "\0\n\u2028'); --" }, ...fc.sample(fc.dictionary(text, value), { seed: 7, numRuns: 100 })];
  const loop: unknown[] = [];
  loop.push(loop);
  const bad = [
    0.5,
    NaN,
    2 ** 53,
    1n,
    new Map([[1, 2]]),
    NOW,
    [undefined],
    "\ud800",
    { "\udc00": 1 },
    loop,
    "x".repeat(65_536),
  ];
  const outcomes = await Promise.allSettled(
    [...bad.map((one) => ({ one })), ...good].map((parameters) => journal.append({ ...event(0), parameters })),
  );
  const refused = { reason: { diagnostic: { code: "JOURNAL_EVENT_INVALID" } } };
  expect(outcomes).toMatchObject([...bad.map(() => refused), ...good.map(() => ({ status: "fulfilled" }))]);
  expect((await readEntries(db)).map(({ parameters }) => parameters)).toEqual(good);
  await expectOneChain(db, good.length);
});

test("while the journal cannot be written appends fail, and counted reads wait", async () => {
  const { db } = await testDatabase();
  const journal = new Journal(db, clock);
  for (let read = 0; read < 3; read++) journal.countRead("job.read");
  await sql`alter table journal_entries add constraint closed check (false)`.execute(db);
  await expect(journal.append(event(0))).rejects.toMatchObject({ code: "JOURNAL_UNWRITABLE" });
  await expect(journal.flush()).rejects.toMatchObject({ code: "JOURNAL_UNWRITABLE" });
  await sql`alter table journal_entries drop constraint closed`.execute(db);
  journal.countRead("job.read");
  await journal.flush();
  await journal.flush();
  expect(await readEntries(db)).toMatchObject([
    { event_type: "reads", action_type: "job.read", parameters: { count: 4 } },
  ]);
});

test("a checkpoint proves an entry, and outlives its key's rotation", async () => {
  const { db } = await testDatabase();
  const [log, next] = [newLog(), newLog()];
  expect(await signCheckpoint(db, log, NOW)).toMatchObject({ size: 0 });
  await fill(db, 5);
  const proof = await proveEntry(db, 3, await signCheckpoint(db, log, NOW));
  const checkpoint = parseCheckpoint(proof.checkpoint)!;
  expect(isSignedBy(checkpoint.note, keyOf(log))).toBe(true);
  expect(verifyInclusion(leafHash(Buffer.from(proof.entry)), 3, proof.inclusion, checkpoint)).toBe(true);
  await signCheckpoint(db, next, NOW);
  const { note } = (await latestCheckpoint(db))!;
  expect([isSignedBy(note, keyOf(log)), isSignedBy(note, keyOf(next))]).toEqual([true, true]);
  await expect(signCheckpoint(db, newLog("log.example/two"), NOW)).rejects.toMatchObject({
    code: "JOURNAL_ORIGIN_WRONG",
  });
});

test("no checkpoint is signed over a history that was cut or rewritten", async () => {
  const { db } = await testDatabase();
  const log = newLog();
  await fill(db, 5);
  await signCheckpoint(db, log, NOW);
  await sql`alter table journal_entries disable trigger append_only; delete from journal_entries where index >= 3`.execute(
    db,
  );
  await expect(signCheckpoint(db, log, NOW)).rejects.toMatchObject({ code: "JOURNAL_DAMAGED" });
  await fill(db, 4, "forger");
  await expect(signCheckpoint(db, log, NOW)).rejects.toMatchObject({ code: "JOURNAL_DAMAGED" });
});
