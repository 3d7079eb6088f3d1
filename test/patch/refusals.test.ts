import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { PATCH_LIMITS } from "../../services/verdict/patch/limits.js";
import { readPatch } from "../../services/verdict/patch/read-patch.js";
import { GitRepo } from "../tree/git-repo.js";
import { refusalOf } from "../tree/refusal-of.js";
import { scratch } from "../tree/scratch.js";
import { type Files, link } from "../tree/tree-of.js";
import { apply, BASE, creation, filesOf, FIXED, HEADER, HUNK, MONEY, newLink, PATCH } from "./sample.js";

const FENCE = "```";
const REPO: Files = { ...BASE, twice: "x\ny\nx\n", "docs/pkg": link("../pkg"), alias: link("README.md") };
const refusal = (patch: string | Buffer, base = REPO) => refusalOf(() => apply(patch, base));
const moved = (from: string, to: string): string =>
  `diff --git a/${from} b/${to}\nrename from ${from}\nrename to ${to}\n`;

const CASES: Record<string, Record<string, string>> = {
  PATCH_EMPTY: {
    nothing: "",
    "blank lines": " \n\n",
    "a change to the same text": "--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-# Money\n+# Money\n",
    "only litter": creation("pkg/__pycache__/money.pyc", ["x"]),
  },
  PATCH_NOT_A_DIFF: { prose: "I could not find the bug.\n", "a whole file": MONEY, JSON: JSON.stringify({ PATCH }) },
  PATCH_UNSUPPORTED: {
    "another tool's format": "*** Begin Patch\n*** Update File: pkg/money.py\n@@\n-a\n+b\n*** End Patch\n",
    "a context diff beside a unified one": `${PATCH}\n*** a/x\n***************\n*** 1 ****\n`,
    "a combined diff": "diff --cc pkg/money.py\n",
    "a submodule": "diff --git a/lib b/lib\nnew file mode 160000\n",
    "quoted-printable mail": `Subject: [PATCH] Fix\nContent-Transfer-Encoding: quoted-printable\n\n${PATCH}`,
  },
  PATCH_MALFORMED: {
    "context that lost its space": PATCH.replace("+    # même\n", "+    # même\ndef lost():\n"),
    "a new file's last line without its plus": creation("new.py", ["a"], 2) + "b\n",
    "a new file's last function without pluses": creation("new.py", ["a"], 4) + "\ndef f():\n    pass\n",
    "additions after a gap in the hunk": `${PATCH}...\n+more\n`,
    "a hunk with no file": HUNK,
    "a second fence with no file": `${FENCE}diff\n${PATCH}${FENCE}\n${FENCE}diff\n-# Money\n+# Cash\n${FENCE}\n`,
    "changes with no @@": `${HEADER}-a\n+b\n c\n`,
    "a line after the file's last": `${creation("new.py", ["a"], 2)}\\ No newline at end of file\n+b\n`,
    "an unknown mode": "diff --git a/x b/x\nnew file mode 040000\n",
  },
  PATCH_TRUNCATED: {
    "a hunk cut after its removal": PATCH.slice(0, PATCH.indexOf("+    #")),
    "a hunk cut between its additions": PATCH.slice(0, PATCH.indexOf("+    return")),
    "a new file cut short": PATCH + creation("new.py", ["a", "b"], 5),
    "a header with no hunk": `${PATCH}diff --git a/README.md b/README.md\nindex 1234567..89abcde 100644\n`,
    "half a header": `${PATCH}diff --gi`,
    "a fence left open": `${FENCE}diff\n${PATCH}`,
    "a mail with less than its summary": `Subject: [PATCH] Fix\n\n---\n 2 files changed, 3 insertions(+), 1 deletion(-)\n\n${PATCH}`,
  },
  PATCH_CONTENT_MISSING: {
    "diff -r without -N": `Only in new/pkg: shares.py\n${PATCH}`,
    "a binary file from diff": `${PATCH}Binary files old/logo.png and new/logo.png differ\n`,
    "a binary file from git": "diff --git a/x b/x\nnew file mode 100644\nBinary files /dev/null and b/x differ\n",
  },
  PATCH_DOES_NOT_APPLY: {
    "one wrong line of context": PATCH.replace(" def double", " def triple"),
    "context indented otherwise": PATCH.replace("     if people", "   if people"),
    "a missing file": PATCH.replaceAll("money", "cash"),
    "a file of that name in another folder": "--- a/pkg/README.md\n+++ b/pkg/README.md\n@@ -1 +1 @@\n-# Money\n+x\n",
    "creating a file that exists": creation("README.md", ["x"]),
    "renaming onto a file": moved("README.md", "twice"),
    "deleting part of a file": "--- a/twice\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n",
    "a file where a folder is": creation("pkg", ["x"]),
    "the same patch twice": PATCH + PATCH,
  },
  PATCH_AMBIGUOUS: {
    "a hunk that fits twice": "--- a/twice\n+++ b/twice\n@@ -2 +2 @@\n-x\n+z\n",
    "an addition with no context and no line": "--- a/twice\n+++ b/twice\n@@\n+z\n",
    "two hunks on one line": HEADER + HUNK + HUNK,
    "two names and no rename": PATCH.replace("+++ b/pkg/money.py", "+++ b/pkg/cash.py"),
    "a whole file over one that exists": creation("README.md", ["x"]).replace("/dev/null", "a/README.md"),
  },
  PATCH_UNSAFE_PATH: {
    ...Object.fromEntries(
      [
        "../x",
        "pkg/../../x",
        "..\\x",
        ".git/config",
        "pkg/.GIT/x",
        ".git /x",
        "GIT~1/x",
        ".g\u200cit/x",
        ".git::$DATA/x",
        "n".repeat(300),
      ].map((path) => [`creating ${path.slice(0, 20)}`, creation(path, ["x"])]),
    ),
    "an absolute path": creation("x", ["x"]).replace("b/x", "/outside/x"),
    "an absolute path that ends like a file of the repo": `--- /pkg/money.py\n+++ /pkg/money.py\n${HUNK}`,
    "a climb on one side only": `--- a/pkg/money.py\n+++ b/../pkg/money.py\n${HUNK}`,
    "an escaped climb": creation("x", ["x"]).replace("b/x", '"b/\\056\\056/x"'),
    "a name that is not UTF-8": creation("x", ["x"]).replace("b/x", '"b/\\351"'),
    "a rename out": moved("README.md", "../README.md"),
    "a rename in": moved("../README.md", "stolen"),
    "a rename into .git": moved("README.md", ".git/config"),
    "creating through a link": creation("docs/pkg/new.py", ["x"]),
    "creating through its own link": newLink("way", "pkg") + creation("way/new.py", ["x"]),
    "editing through a linked folder": PATCH.replaceAll("/pkg/", "/docs/pkg/"),
    "editing a link as a file": "--- a/alias\n+++ b/alias\n@@ -1 +1 @@\n-README.md\n+x\n",
    "hiding a package as an environment": creation("pkg/pyvenv.cfg", ["x"]),
  },
  PATCH_UNSAFE_LINK: {
    "a link out": newLink("pkg/extra", "../../hidden") + PATCH,
    "an absolute link": newLink("extra", "/outside"),
    "a link out through another": newLink("pkg/up", "..") + newLink("out", "pkg/up/.."),
    "a link moved so that it leaves": moved("docs/pkg", "elsewhere"),
    "a link to .git": newLink("extra", ".git/config"),
  },
};

describe.each(Object.entries(CASES))("%s", (code, cases) => {
  it.each(Object.entries(cases))("%s", (_, patch) => {
    expect(refusal(patch)).toMatchObject({ code, hint: expect.any(String) });
  });
});

it("names the file, the line and the cause", () => {
  expect(refusal(PATCH.replace("total // people", "total / people")).message).toBe(
    'pkg/money.py, line 8 of the patch: expected "    return [total / people] * people", ' +
      'but line 8 of the file is "    return [total // people] * people".',
  );
});

it("never reverses a patch", () => {
  expect(refusal(PATCH, FIXED).message).toContain("may be reversed");
});

it("uses git's index line to tell a cut from a miscount", () => {
  const after = { ...BASE, "pkg/money.py": `${MONEY}one = 1\ntwo = 22\n` };
  const patch = new GitRepo().diff(BASE, after).toString();
  expect(refusal(patch.slice(0, -2), BASE).code).toBe("PATCH_TRUNCATED");
  expect(apply(patch.replace(/,5 @@/, ",8 @@").trimEnd()).files).toEqual(filesOf(after));
});

it("refuses binary data that is damaged, or made from other content", () => {
  const [before, after] = [{ bin: Buffer.from([0, 1, 2]) }, { bin: Buffer.from([0, 1, 3]) }];
  const patch = new GitRepo().diff(before, after).toString();
  expect(refusal(patch, { bin: Buffer.from([0, 9]) }).code).toBe("PATCH_DOES_NOT_APPLY");
  expect(refusal(patch.replace(/(literal 3\n.{5})./, "$1~"), before).code).toBe("PATCH_MALFORMED");
});

it("says so when a patch has lost its line ends", () => {
  expect(refusal(PATCH.replaceAll("\n", "")).message).toContain("lost its line ends");
});

describe("limits", () => {
  const repeated = (count: number, text: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => text(index)).join("");

  it.each<[string, () => string | Buffer, Files?]>([
    ["MiB", () => Buffer.alloc(PATCH_LIMITS.bytes + 1)],
    ["lines", () => "x\n".repeat(PATCH_LIMITS.lines + 1)],
    ["files", () => repeated(PATCH_LIMITS.files + 1, (index) => creation(`f${index}`, ["x"]))],
    [
      "binary content",
      () => "diff --git a/x b/x\nnew file mode 100644\nGIT binary patch\nliteral 99999999999\nHcmV?d00001\n\n",
    ],
    [
      "searching",
      () => `--- a/f\n+++ b/f\n@@\n${" x\n".repeat(20_000)}-y\n x\n y\n`,
      { f: `${"x\n".repeat(19_999)}${"y\n".repeat(20_001)}`.repeat(3) },
    ],
  ])("on %s", (word, patch, base) => {
    expect(refusal(patch(), base)).toMatchObject({ code: "PATCH_TOO_LARGE", message: expect.stringContaining(word) });
  });

  it("leave room for a very large patch", () => {
    const f = repeated(100_000, (index) => `line ${index}\n`);
    const hunks = repeated(20_000, (index) => `@@\n-line ${index * 5}\n`);
    const { files } = apply(`--- a/f\n+++ b/f\n${hunks}`, { f });
    expect(files.f!.split("\n")).toHaveLength(80_001);
  });

  it("stop readPatch early, which also explains a file it cannot read", async () => {
    const folder = scratch({ huge: "", small: PATCH });
    truncateSync(join(folder, "huge"), 500 * PATCH_LIMITS.bytes);
    await expect(readPatch(join(folder, "huge"))).rejects.toMatchObject({ diagnostic: { code: "PATCH_TOO_LARGE" } });
    await expect(readPatch(folder)).rejects.toThrow("it is a folder");
    await expect(readPatch(join(folder, "absent"))).rejects.toThrow("it does not exist");
    expect((await readPatch(join(folder, "small"))).toString()).toBe(PATCH);
  });
});
