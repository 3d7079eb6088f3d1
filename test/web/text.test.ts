import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { decideCommand } from "../../services/web/review/decide-command.js";
import { diffLines } from "../../services/web/review/diff-lines.js";
import { gridRows, type Run } from "../../services/web/review/grid-rows.js";
import { withStandardV } from "../../services/web/wallet/wallet.js";
import { parseBlocks } from "../../services/web/words/markdown.js";
import { duration, moment, money, percent } from "../../services/web/words/quantities.js";
import { reveal } from "../../services/web/words/reveal.js";
import { REASON_WORDS } from "../../services/web/words/verdicts.js";
import { REASONS } from "../../verifier-js/checks/verdict.js";
import { withFiles } from "../support/tasks.js";

const seeded = { seed: 7 };
const textOf = (...parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 30 }).map((some) => some.join(""));

test.each(["202E", "2066", "200B", "200D", "00A0", "00AD", "000D", "001B", "2028", "3164", "FEFF", "E0041"])(
  "U+%s is named in code",
  (hex) => {
    expect(reveal(`a${String.fromCodePoint(parseInt(hex, 16))}\t b\n`)).toEqual([
      "a",
      { codePoint: `U+${hex}` },
      "\t b\n",
    ]);
  },
);

test("prose keeps its joiners and wide spaces, but not a change of direction", () => {
  const writing = "👩\u200d💻 ❤\ufe0f می\u200cروم 日本\u3000語\r\n";
  expect(reveal(writing, true).join("")).toBe(writing);
  expect(reveal("a\u202eb", true)).toContainEqual({ codePoint: "U+202E" });
});

test("revealing loses nothing", () => {
  const restore = (text: string) =>
    reveal(text).map((piece) =>
      typeof piece === "string" ? piece : String.fromCodePoint(parseInt(piece.codePoint.slice(2), 16)),
    );
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => restore(text).join("") === text),
    seeded,
  );
});

test("a bug report reads the same with a byte order mark and CRLF", () => {
  const report =
    "# Title\nSee [this](https://a.example) <b>now</b>\n\n- one\n  more\n- two\n\n```py\n# code\n\n```\n    x = 1\n";
  expect(parseBlocks(report)).toEqual([
    { kind: "heading", text: "Title" },
    { kind: "paragraph", text: "See [this](https://a.example) <b>now</b>" },
    { kind: "list", items: ["one\n  more", "two"] },
    { kind: "code", text: "# code\n" },
    { kind: "code", text: "x = 1" },
  ]);
  expect(parseBlocks(`\ufeff${report.replaceAll("\n", "\r\n")}`)).toEqual(parseBlocks(report));
});

test("no word of a bug report is dropped", () => {
  const count = (text: string) => text.split("W").length;
  const reports = textOf("W", "\n", "\n", "```", "~~~", "# ", "- ", "    ", " ", "<!--");
  fc.assert(
    fc.property(reports, (text) => count(JSON.stringify(parseBlocks(text))) === count(text)),
    { ...seeded, numRuns: 1000 },
  );
});

test("each line of a diff has its true kind and number, even if it looks like a header", () => {
  const file = fc.array(
    fc.constantFrom("a", "b", "", "++ b/x", "-- a/x", "@@ -1 +1 @@", "diff --git a/x b/x", "\\ x"),
    { minLength: 1, maxLength: 25 },
  );
  const tree = (lines: string[]) => withFiles(new Map(), { "x.py": `${lines.join("\n")}\n` });
  fc.assert(
    fc.property(file, file, (old, fresh) => {
      fc.pre(old.join("\n") !== fresh.join("\n"));
      const lines = diffLines(makePatch(tree(old), tree(fresh)).toString());
      for (const { text, before, after } of lines) {
        if (before) expect(text).toBe(old[before - 1]);
        if (after) expect(text).toBe(fresh[after - 1]);
      }
      const kept = (all: string[], kind: string, side: "before" | "after") =>
        all.filter((_, index) => !lines.some((line) => line.kind === kind && line[side] === index + 1));
      expect(kept(old, "removed", "before")).toEqual(kept(fresh, "added", "after"));
    }),
    { ...seeded, numRuns: 40 },
  );
});

test("a shell hands the command exactly the reason that was typed", () => {
  const reasons = fc.sample(textOf("'", '"', "$(echo x)", "`echo x`", "\\", "\n", " ", "!", "é", "; echo y", "*"), {
    ...seeded,
    numRuns: 50,
  });
  const script = [
    'fixbond() { printf "%s\\0" "$#" "$7"; }',
    ...reasons.map((reason) => decideCommand("ab", "pay", reason)),
  ];
  const output = execFileSync("sh", ["-c", script.join("\n")], { encoding: "utf8" });
  expect(output.split("\0").slice(0, -1)).toEqual(reasons.flatMap((reason) => ["7", reason]));
});

test("the grid tells a test that did not run, or cannot be trusted, from one that passed", () => {
  const result = (id: string, doubted = false) =>
    ({ id, outcome: "passed", delegated: 0, declined: false, doubted }) as const;
  const run = (...tests: Run["tests"]): Run => ({ ending: "completed", milliseconds: 1, tests });
  const all = run(result("h"), result("quiet"), result("lost"));
  const rows = gridRows({
    tests: { hidden: ["h"], regression: ["quiet", "lost"], inProcess: [] },
    runs: { base: [all], reference: [], candidate: [run(result("h", true), result("quiet"))], control: null },
  });
  expect(rows).toMatchObject([
    { test: "h", cells: [["passed"], [], ["untrusted"]], notable: true },
    { test: "quiet", notable: false },
    { test: "lost", cells: [["passed"], [], ["missing"]], notable: true },
  ]);
});

test("quantities are exact, or err on the safe side", () => {
  expect(money("123456789012345678901000001", { symbol: "T", decimals: 6 })).toBe(
    "123,456,789,012,345,678,901.000001 T",
  );
  expect([0.9, 59.9, 3600, 86_399, 90_061].map(duration)).toEqual(["0 s", "59 s", "1 h", "23 h 59 min", "1 d 1 h"]);
  expect([percent(0, 0), percent(1, 3), percent(1, 9999), percent(9998, 9999)]).toEqual([
    "–",
    "33.3%",
    "<0.1%",
    ">99.9%",
  ]);
  expect([moment(86_399), moment(2 ** 53)]).toEqual(["1 Jan 1970, 23:59:59 UTC", "after the year 9999"]);
});

test("a hardware wallet's signature gets the ending that the contract needs", () => {
  const start = `0x${"ab".repeat(64)}`;
  expect(["00", "01", "1B"].map((v) => withStandardV(start + v))).toEqual([`${start}1b`, `${start}1c`, `${start}1b`]);
});

test("every reason for a verdict has plain words", () => {
  expect(Object.keys(REASON_WORDS).sort()).toEqual(Object.keys(REASONS).sort());
});
