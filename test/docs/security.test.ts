import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";

const read = (path: string): string => readFileSync(join(packageRoot, path), "utf8");
const PAGE = read("docs/security.md");
const TEST_LINK = /\[`?([^\]`]+)`?\]\(\.\.\/((?:contracts\/)?test\/[^)]+)\)/g;

/** A title is the string before a test's function. A case is the first string of a table's row, or its key. */
const TITLE_OR_CASE = /\("([^"\n]+)", (?:async )?\(|^ +\[?"([^"\n]+)"[,:]|function ((?:test|invariant)\w+)\(/gm;

test("every test that the threat model names exists", () => {
  const missing = [...PAGE.matchAll(TEST_LINK)].filter(
    ([, words, path]) => ![...read(path!).matchAll(TITLE_OR_CASE)].some((found) => found[0].includes(words!)),
  );
  expect(missing.map(([link]) => link)).toEqual([]);
});

test("each of its claims names a test", () => {
  const claims = PAGE.split("\n").filter((line) => /^\| Can(not)? /.test(line));
  expect(claims).not.toEqual([]);
  expect(claims.filter((line) => !line.match(TEST_LINK))).toEqual([]);
});
