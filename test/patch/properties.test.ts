import { spawnSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import { checkTree } from "../../services/verdict/tree/check-tree.js";
import { writeTree } from "../../services/verdict/tree/write-tree.js";
import { GitRepo } from "../tree/git-repo.js";
import { scratch } from "../tree/scratch.js";
import { executable, type Files, link, shown, treeOf } from "../tree/tree-of.js";
import { apply, BASE, filesOf, FIXED, MONEY } from "./sample.js";

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const runs = (count: number) => ({ seed: SEED, numRuns: count * SCALE });

// Most of these lines look like a patch's own syntax once a sign is put before them.
const AWKWARD = [
  "",
  " ",
  "x",
  "y",
  "\tz ",
  "- ",
  "-",
  "-- a/f",
  "++ b/f",
  "--",
  "-".repeat(20),
  "@@ -1 +1 @@",
  "```",
  "```diff",
  "\\ No newline",
  "2.39.5",
  "diff --git a/f b/f",
  "à",
];
const line = fc.oneof(fc.constantFrom(...AWKWARD), fc.nat(999).map(String));
const PATHS = ["f", "g.py", "a/f", "b/f", "pkg/f", "pkg/a b.py", "new/é.py", 'q"\\q', "x b/y"];

/** Two versions of one file, either of which may be absent. */
function versions(lines: fc.Arbitrary<string>) {
  const edit = fc.tuple(lines, fc.constantFrom("both", "both", "both", "both", "both", "old", "new"));
  const side = fc.record({
    exists: fc.nat(5).map(Boolean),
    ends: fc.nat(3).map(Boolean),
    runs: fc.nat(7).map((n) => n === 7),
  });
  return fc.tuple(fc.array(edit, { maxLength: 40, size: "max" }), side, side).map(([edits, ...sides]) =>
    sides.map(({ exists, ends, runs }, index) => {
      const kept = edits.filter(([, where]) => where !== (index === 0 ? "new" : "old")).map(([text]) => text);
      return { exists, runs, text: kept.join("\n") + (ends && kept.length > 0 ? "\n" : "") };
    }),
  );
}

function treePairs(lines: fc.Arbitrary<string>, plain: boolean): fc.Arbitrary<[Files, Files]> {
  const files = fc.uniqueArray(fc.tuple(fc.constantFrom(...PATHS), versions(lines)), {
    selector: ([path]) => path,
    minLength: 1,
    maxLength: 4,
  });
  const sideOf = (entries: typeof files extends fc.Arbitrary<infer T> ? T : never, index: number): Files =>
    Object.fromEntries(
      entries.flatMap(([path, sides]) => {
        const { exists, runs, text } = sides[index]!;
        // diff cannot carry a mode, nor the coming or going of an empty file.
        return !exists || (plain && text === "") ? [] : [[path, runs && !plain ? executable(text) : text]];
      }),
    );
  return files
    .map((entries): [Files, Files] => [sideOf(entries, 0), sideOf(entries, 1)])
    .filter(([before, after]) => JSON.stringify(filesOf(before)) !== JSON.stringify(filesOf(after)));
}

const anyBytes = fc.oneof(
  { arbitrary: line, weight: 30 },
  fc.constantFrom("crlf\r", "\r", "\0", "\ufeffmark", "\x1b[1mdiff "),
);

it("reproduces whatever git diff describes", () => {
  const repo = new GitRepo();
  const options = fc.subarray(["-U0", "-U1", "-C", "--no-renames", "--no-prefix", "--full-index"]);
  fc.assert(
    fc.property(treePairs(anyBytes, false), options, ([before, after], chosen) => {
      expect(apply(repo.diff(before, after, ...chosen), before).files).toEqual(filesOf(after));
    }),
    runs(80),
  );
});

it("reproduces whatever a mailbox describes", () => {
  const repo = new GitRepo();
  fc.assert(
    fc.property(treePairs(anyBytes, false), fc.subarray(["--attach", "--signature=Dev"]), ([before, after], chosen) => {
      const mailbox = repo.git([
        "format-patch",
        "--stdout",
        "-1",
        ...chosen,
        repo.commit(after, [repo.commit(before)]),
      ]);
      expect(apply(mailbox, before).files).toEqual(filesOf(after));
    }),
    runs(60),
  );
});

it("reproduces whatever diff -ruN describes", () => {
  fc.assert(
    fc.property(treePairs(anyBytes, true), ([before, after]) => {
      const cwd = scratch();
      writeTree(treeOf(before), join(cwd, "old"));
      writeTree(treeOf(after), join(cwd, "new"));
      const { stdout } = spawnSync("diff", ["-ruNa", "old", "new"], { cwd, env: { PATH: process.env.PATH } });
      expect(apply(stdout, before).files).toEqual(filesOf(after));
    }),
    runs(80),
  );
});

it("gives the same result after any mixture of damage in transit", () => {
  const repo = new GitRepo();
  const damages: ((patch: string) => string)[] = [
    (patch) =>
      patch.replace(
        /^(@@ -\d+),(\d+) (\+\d+),(\d+)/gm,
        (_, from, old, to) => `${from},${old === "0" ? 0 : 50} ${to},1`,
      ),
    (patch) => patch.replace(/^ $/gm, ""),
    (patch) => `The fix:\n\n\`\`\`diff\n${patch}\`\`\`\n\n- It works.\n`,
    (patch) => patch.replaceAll("\n", "\r\n"),
    (patch) => patch.replace(/\r?\n$/, ""),
  ];
  const ordinary = fc.oneof(fc.constantFrom("", "    pass", "```", "é"), fc.nat(999).map(String));
  const encoding = fc.constantFrom<BufferEncoding>("utf8", "utf16le");
  fc.assert(
    fc.property(treePairs(ordinary, false), fc.subarray(damages), encoding, ([before, after], chosen, saved) => {
      const patch = chosen.reduce((text, damage) => damage(text), repo.diff(before, after).toString());
      expect(apply(Buffer.from(patch, saved), before).files).toEqual(filesOf(after));
    }),
    runs(80),
  );
});

function outcomeOf(base: Files, patch: Buffer) {
  const tree = treeOf(base);
  try {
    return applyPatch(tree, patch).tree;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  } finally {
    expect(shown(tree)).toEqual(filesOf(base));
  }
}

const BEFORE: Files = { ...BASE, bin: Buffer.alloc(300, 0), old: MONEY.toUpperCase(), way: link("pkg") };
const AFTER: Files = {
  ...FIXED,
  bin: Buffer.alloc(301, 0),
  "a/new": "1\n2\n3\n",
  renamed: MONEY.toUpperCase(),
  way: link("a"),
};

it("leaves no file half changed, wherever a git diff is cut", () => {
  const patch = new GitRepo().diff(BEFORE, AFTER);
  const [before, after] = [filesOf(BEFORE), filesOf(AFTER)];
  let refused = 0;
  for (let length = 0; length < patch.length; length++) {
    const tree = outcomeOf(BEFORE, patch.subarray(0, length));
    if (!tree) refused++;
    for (const [path, text] of Object.entries(shown(tree ?? new Map()))) {
      expect([before[path], after[path]], `${path}, cut at ${length}`).toContain(text);
    }
  }
  expect(refused / patch.length).toBeGreaterThan(0.8);
});

it("answers any mutation with a refusal or a sound tree", () => {
  const patch = new GitRepo().diff(BEFORE, AFTER).toString("latin1");
  const pieces = fc.constantFrom(
    "",
    "\n",
    "\r",
    "../",
    "/",
    '"',
    "\\",
    "\0",
    "@@",
    "9999999999",
    "\xff",
    "+",
    "-",
    " ",
    ".git/",
  );
  const mutation = fc.tuple(fc.nat(patch.length), fc.nat(60), fc.oneof(pieces, fc.constantFrom(...patch.split(/^/m))));
  fc.assert(
    fc.property(fc.array(mutation, { minLength: 1, maxLength: 3 }), (mutations) => {
      const mutated = mutations.reduce(
        (text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut),
        patch,
      );
      const tree = outcomeOf(BEFORE, Buffer.from(mutated, "latin1"));
      if (tree) checkTree(tree, "the result");
    }),
    runs(3000),
  );
});

it("keeps every added line of a new file, whatever is done to one of its lines", () => {
  const lines = ["import os", "", "def f():", "    return 1", "LAST = 2"];
  const patches = fc.tuple(fc.nat(4), fc.constantFrom("", " ", "\t", "\\"), fc.constantFrom(5, 9), fc.boolean());
  fc.assert(
    fc.property(patches, ([damaged, sign, count, isFenced]) => {
      const body = lines.map((text, index) => `${index === damaged ? sign : "+"}${text}\n`).join("");
      const patch = `--- /dev/null\n+++ b/new.py\n@@ -0,0 +1,${count} @@\n${body}`;
      const tree = outcomeOf(BASE, Buffer.from(isFenced ? `\`\`\`\n${patch}\`\`\`\n` : patch));
      expect([undefined, `${lines.join("\n")}\n`]).toContain(tree?.get("new.py")?.content.toString());
    }),
    runs(300),
  );
});
