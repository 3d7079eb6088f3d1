import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, inject, test } from "vitest";
import { Spool } from "../../services/jobs/memory/spool.js";
import { inLargeTurn } from "../../services/jobs/memory/task-turns.js";
import { piecesOf } from "../../services/verdict/archive/source.js";
import { inChunks } from "../../services/verdict/memory/in-chunks.js";
import { openFilesIn } from "../support/open-files.js";

const folder = mkdtempSync(join(inject("home"), "spools-"));

test("any pieces come back as they went in, through chunks and a spool", async () => {
  const sizes = fc.array(fc.oneof(fc.nat(10), fc.constantFrom(65_535, 65_536), fc.nat(200_000)), { maxLength: 5 });
  const property = fc.asyncProperty(sizes, fc.constantFrom(5000, 65_536, 300_000), async (lengths, size) => {
    const pieces = lengths.map((length) => randomBytes(length));
    const [whole, chunks] = [Buffer.concat(pieces), [...inChunks(pieces, size)]];
    expect(chunks.findIndex(({ length }) => length !== size)).toBe(chunks.length - 1);
    for (const given of [pieces, chunks]) {
      const spool = await Spool.of(folder, given);
      expect((await buffer(piecesOf(spool))).equals(whole)).toBe(true);
      const [start = 0, count = 0] = lengths;
      expect((await spool.read(start, start + count + 1)).equals(whole.subarray(start, start + count + 1))).toBe(true);
      await spool.close();
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a spool's file has no name and no readable text, and is closed when its source fails", async () => {
  let stored = "";
  function* failing() {
    yield Buffer.alloc(100_000, "SECRET");
    expect(readdirSync(folder)).toEqual([]);
    stored = readFileSync(openFilesIn(folder)[0]!, "latin1");
    throw new Error("cut off");
  }
  await expect(Spool.of(folder, failing())).rejects.toThrow("cut off");
  expect([stored.length, stored.includes("SECRET"), openFilesIn(folder)]).toEqual([100_000, false, []]);
});

test("large work goes one at a time, past a failure, and no asker holds two places in the line", async () => {
  const order: string[] = [];
  const ask = (name: string) =>
    inLargeTurn(name, async () => {
      order.push(name);
      await new Promise(setImmediate);
      order.push("done");
      throw new Error("refused");
    });
  await Promise.allSettled(["eager", "eager", "other"].map(ask));
  expect(order).toEqual(["eager", "done", "other", "done", "eager", "done"]);
});
