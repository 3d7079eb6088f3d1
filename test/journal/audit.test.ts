import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { exportJournal } from "../../services/journal/audit/export-journal.js";
import { verifyExport } from "../../services/journal/audit/verify-export.js";
import { signCheckpoint } from "../../services/journal/sign-checkpoint.js";
import { changeList } from "../../services/signing/keys/change-list.js";
import { type JournalSigner, openJournalSigner } from "../../services/signing/keys/open-journal-signer.js";
import { keyId } from "../../verifier-js/crypto/public-key.js";
import { entryBytes } from "../../verifier-js/journal/entry.js";
import { leafHash } from "../../verifier-js/journal/merkle.js";
import { formatNote } from "../../verifier-js/journal/signed-note.js";
import { freshDatabase } from "../support/database.js";
import { fill, newLog, NOW } from "./sample.js";

const SIZE = 12;
const home = mkdtempSync(join(tmpdir(), "fixbond-audit-"));
let log: JournalSigner;
let honest: Awaited<ReturnType<typeof history>>;
let other: typeof honest;

/** A journal with checkpoints at sizes 4, 8 and 12, and the lines of its export at each. */
async function history(lastActor: string) {
  const { db, close } = await freshDatabase();
  const stages = [];
  for (const actor of ["agent é😀", "client", lastActor]) {
    await fill(db, 4, actor);
    const checkpoint = await signCheckpoint(db, log, NOW);
    const text = (await Readable.from(exportJournal(db, checkpoint, log.trust.envelope)).toArray()).join("");
    stages.push({ checkpoint: formatNote(checkpoint.note), lines: text.trimEnd().split("\n") });
  }
  await close();
  const [header, ...entries] = stages[2]!.lines as [string, ...string[]];
  return { stages, header, entries };
}

beforeAll(async () => {
  log = await openJournalSigner(home, NOW);
  [honest, other] = [await history("client"), await history("forger")];
});
afterAll(() => rmSync(home, { recursive: true }));

const auditBytes = (chunks: Buffer[], options = {}) =>
  verifyExport(Readable.from(chunks), { root: log.trust.root, ...options });
const auditLines = (lines: string[], options = {}) => auditBytes([Buffer.from(`${lines.join("\n")}\n`)], options);
const audit = (entries: string[]) => auditLines([honest.header, ...entries]);
const edited = (line: string) => line.replace('"allow"', '"deny"');
const named = (code: string, firstBad: number, lastSuspect = firstBad) => ({
  valid: false,
  code,
  firstBad,
  lastSuspect,
});

/** What a careful forger does: every index and link is made right again. */
function rechained(entries: string[]): string[] {
  let previous = "0".repeat(64);
  return entries.map((line, index) => {
    const bytes = entryBytes({ ...JSON.parse(line), index, previous });
    previous = leafHash(bytes);
    return Buffer.from(bytes).toString();
  });
}

test("an untouched export extends each of its checkpoints", async () => {
  const checkpoints = honest.stages.map(({ checkpoint }) => checkpoint);
  expect(await auditLines(honest.stages[2]!.lines, { checkpoints })).toMatchObject({
    valid: true,
    size: SIZE,
    checkedAgainst: [4, 8, 12],
  });
});

test.each([...Array(SIZE).keys()])("entry %i is named when it is edited, removed, moved or cut off", async (index) => {
  const { entries } = honest;
  const line = entries[index]!;
  const last = index === SIZE - 1;
  expect(await audit(entries.with(index, edited(line)))).toMatchObject(named("ENTRY_CHANGED", index));
  const relinked = line.replace(/(?<="previous":")\w+/, "f".repeat(64));
  expect(await audit(entries.with(index, relinked))).toMatchObject(named("ENTRY_CHANGED", index));
  expect(await audit(entries.with(index, line.slice(0, -9)))).toMatchObject(named("ENTRY_MALFORMED", index));
  expect(await audit(entries.toSpliced(index, 1))).toMatchObject(
    named(last ? "JOURNAL_TRUNCATED" : "ENTRY_OUT_OF_PLACE", index),
  );
  expect(await audit(entries.slice(0, index))).toMatchObject(named("JOURNAL_TRUNCATED", index));
  if (last) return;
  expect(await audit(entries.toSpliced(index, 2, entries[index + 1]!, line))).toMatchObject(
    named("ENTRY_OUT_OF_PLACE", index),
  );
});

test("edits of many entries are traced to the first", async () => {
  const result = await audit(honest.entries.map((line, index) => (index >= 5 ? edited(line) : line)));
  expect(result).toMatchObject(named("ENTRY_CHANGED", 5, 6));
});

test("a chain that was hashed again is caught between two checkpoints", async () => {
  const { entries } = honest;
  expect(await audit(rechained(entries.with(5, edited(entries[5]!))))).toMatchObject(named("HISTORY_REWRITTEN", 4, 7));
  expect(await audit(rechained(entries.toSpliced(1, 1)))).toMatchObject(named("HISTORY_REWRITTEN", 0, 3));
  expect(await audit(rechained([...entries, entries[0]!]))).toMatchObject(named("ENTRY_UNSIGNED", SIZE));
});

test("the key's own holder can neither cut nor rewrite what an auditor's checkpoint covers", async () => {
  const checkpoints = [honest.stages[2]!.checkpoint];
  expect(await auditLines(other.stages[2]!.lines)).toMatchObject({ valid: true, checkedAgainst: [] });
  expect(await auditLines(other.stages[2]!.lines, { checkpoints })).toMatchObject(named("HISTORY_REWRITTEN", 8, 11));
  expect(await auditLines(honest.stages[1]!.lines, { checkpoints })).toMatchObject(named("JOURNAL_TRUNCATED", 8));
});

test("no changed byte among the entries passes", async () => {
  const bytes = Buffer.from(honest.entries.join("\n"));
  const change = fc.asyncProperty(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), async (at, mask) => {
    const changed = Buffer.from(bytes.with(at, bytes[at]! ^ mask));
    const result = await auditBytes([Buffer.from(`${honest.header}\n`), changed]);
    expect(result).toMatchObject({ valid: false, firstBad: bytes.subarray(0, at).toString().split("\n").length - 1 });
  });
  await fc.assert(change, { seed: 4, numRuns: 25 });
});

test("it may be saved in any usual way, and arrive in any pieces", async () => {
  const text = `\ufeff${honest.stages[2]!.lines.join("\r\n")}\r\n\r\n`;
  for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
    expect(await auditBytes([...bytes].map((byte) => Buffer.of(byte)))).toMatchObject({ valid: true, size: SIZE });
  }
});

test("what is no export of this root is refused, and an endless line is not waited for", async () => {
  const { lines } = honest.stages[2]!;
  const root = `ed25519:${newLog().signer.key.publicKey}`;
  expect(await auditLines(lines, { root })).toMatchObject({ code: "ROOT_MISMATCH" });
  expect(await auditLines(lines.with(0, honest.header.replace("\\n12\\n", "\\n11\\n")))).toMatchObject({
    code: "CHECKPOINT_SIGNATURE_INVALID",
  });
  for (const bad of [[], honest.entries, ["<html>"]])
    expect(await auditLines(bad)).toMatchObject({ code: "EXPORT_MALFORMED" });
  const endless = async function* () {
    for (;;) yield Buffer.alloc(65_536, "x");
  };
  expect(await verifyExport(endless(), { root: log.trust.root })).toMatchObject({ code: "EXPORT_MALFORMED" });
});

test("a stolen journal key vouches for nothing beyond its last good checkpoint", async () => {
  const revoke = async (lastGood?: string) => {
    const { envelope } = await changeList(home, { kind: "revoke", id: keyId(log.signer.key), lastGood }, { now: NOW });
    return { keys: JSON.stringify(envelope) };
  };
  const atEight = await revoke(honest.stages[1]!.checkpoint);
  expect(await auditLines(honest.stages[1]!.lines, atEight)).toMatchObject({ valid: true, size: 8 });
  expect(await auditLines(other.stages[2]!.lines, atEight)).toMatchObject(named("ENTRY_UNSIGNED", 8));
  const checkpoints = [other.stages[2]!.checkpoint];
  expect(await auditLines(other.stages[2]!.lines, { ...atEight, checkpoints })).toMatchObject({
    code: "KEY_COMPROMISED",
  });
  const atTwelve = await revoke(honest.stages[2]!.checkpoint);
  expect(await auditLines(other.stages[2]!.lines, atTwelve)).toMatchObject(named("HISTORY_REWRITTEN", 8, 11));
  expect(await auditLines(honest.stages[2]!.lines, await revoke())).toMatchObject(named("ENTRY_UNSIGNED", 0));
});
