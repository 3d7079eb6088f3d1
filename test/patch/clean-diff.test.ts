import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import { cleanDiff } from "../../services/verdict/task/authoring/clean-diff.js";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { changedPaths } from "../../services/verdict/tree/changed-paths.js";
import { findFlaw } from "../../services/verdict/tree/find-flaw.js";
import { readTree } from "../../services/verdict/tree/read-tree.js";
import type { Tree } from "../../services/verdict/tree/tree.js";
import { made } from "../archive/made.js";
import { scratch } from "../tree/scratch.js";
import { link, shown, treeOf } from "../tree/tree-of.js";

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: 50 * Number(process.env.FUZZ_SCALE ?? 1) };

const PATHS = ["f", "f/g", "a/f", "a b/c ", "é.py", 'q"\\q', "tab\there", "line\nbreak", "-x", "a"];
const line = fc.constantFrom(
  "x\n",
  "y\n",
  "x\r\n",
  "\r",
  "\n",
  " \n",
  "z",
  "-- a/f\n",
  "\\ No\n",
  "\xe9\n",
  "\0",
  "\xef\xbb\xbf",
);
const content = fc.array(line, { maxLength: 8 }).map((lines) => Buffer.from(lines.join(""), "latin1"));
const entry = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: fc.constantFrom("file", "file", "executable"), content }) },
  { weight: 1, arbitrary: fc.constantFrom("none", "other é").map(link) },
);
const trees = fc
  .dictionary(fc.constantFrom(...PATHS), entry, { maxKeys: 6 })
  .map(treeOf)
  .filter((tree) => findFlaw(tree) === undefined);
const pairs = fc.tuple(trees, trees).filter(([before, after]) => changedPaths(before, after).length > 0);

function gitApply(base: Tree, diff: Buffer): Tree {
  const root = scratch({
    "fix.diff": diff,
    "repo/.keep/.git": "",
    ...Object.fromEntries([...base].map(([path, one]) => [`repo/${path}`, one])),
  });
  made(join(root, "repo"), "git", "--git-dir=none", "apply", "../fix.diff");
  return readTree(join(root, "repo"));
}

afterEach(() => vi.unstubAllEnvs());

it("gives a diff that git apply turns into exactly the tree", async () => {
  const property = fc.asyncProperty(pairs, async ([before, after]) => {
    expect(shown(gitApply(before, await cleanDiff(before, after)))).toEqual(shown(after));
  });
  await fc.assert(property, runs);
});

it("makes of any edits a patch that fixbond turns into exactly the tree", () => {
  const property = fc.property(pairs, ([before, after]) => {
    expect(shown(applyPatch(before, makePatch(before, after)).tree)).toEqual(shown(after));
  });
  fc.assert(property, runs);
});

it("is not shaped by the user's settings, nor by attributes in the tree", async () => {
  const before = treeOf({ ".gitattributes": "* -diff\n", f: "1\n\n2\n" });
  const after = treeOf({ ".gitattributes": "* binary\n", f: "1\n\n3\n" });
  const plain = await cleanDiff(before, after);
  expect(plain.toString()).toContain("--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n 1\n \n-2\n+3\n");

  const home = scratch({ ".gitconfig": "[core]\nabbrev = 20\n", ".config/git/attributes": "* -diff\n" });
  vi.stubEnv("HOME", home);
  vi.stubEnv("GIT_DIFF_OPTS", "-u0");
  vi.stubEnv("GIT_CONFIG_PARAMETERS", "'diff.suppressBlankEmpty=true'");
  expect(await cleanDiff(before, after)).toEqual(plain);
});
