import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { GitRepo } from "../tree/git-repo.js";
import { scratch } from "../tree/scratch.js";
import { executable, type Files, link } from "../tree/tree-of.js";
import { apply, BASE, creation, filesOf, FIXED, FIXED_MONEY, HEADER, HUNK, MONEY, PATCH } from "./sample.js";

const crlf = (text: string): string => text.replaceAll("\n", "\r\n");
const trimmed = (text: string): string => text.replace(/ +$/gm, "");
const fenced = (text: string, marks = "```"): string => `${marks}diff\n${text}${marks}\n`;
const named = (before: string, after: string): string => `--- ${before}\n+++ ${after}\n${HUNK}`;
const counted = (numbers: string): string => PATCH.replace("-5,7 +5,8", numbers);
const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, value]) => [`${folder}/${path}`, value]));

describe("one fix, in each form", () => {
  it.each<[string, string | Buffer, string[]]>([
    ["as git writes it", PATCH, []],
    ["with CRLF", crlf(PATCH), ["LINE_ENDS_CONVERTED"]],
    ["with CRLF twice over", crlf(crlf(PATCH)), ["LINE_ENDS_CONVERTED"]],
    ["with CR alone", PATCH.replaceAll("\n", "\r"), ["LINE_ENDS_CONVERTED"]],
    ["from a CRLF checkout", HEADER + crlf(HUNK), ["LINE_ENDS_CONVERTED"]],
    ["without its last newline", PATCH.trimEnd(), ["FINAL_NEWLINE_ADDED"]],
    ["with blank lines after it", `${PATCH}\n\n`, []],
    ["with a line of spaces after it", `${PATCH}   \n`, []],
    ["with a BOM", `\ufeff${PATCH}`, ["BOM_REMOVED"]],
    ["from PowerShell", Buffer.from(`\ufeff${crlf(PATCH)}`, "utf16le"), ["LINE_ENDS_CONVERTED", "UTF16_DECODED"]],
    ["in UTF-16LE without a BOM", Buffer.from(PATCH, "utf16le"), ["UTF16_DECODED"]],
    ["in UTF-16BE without a BOM", Buffer.from(PATCH, "utf16le").swap16(), ["UTF16_DECODED"]],
    ["in a fence", `Here:\n\n${fenced(PATCH)}\n- Keeps the total\n+ and more\n`, ["TEXT_IGNORED"]],
    ["in a tilde fence, after other code", `${"```"}py\nx = 1\n${"```"}\n${fenced(PATCH, "~~~~")}`, ["TEXT_IGNORED"]],
    ["after an excerpt of itself", fenced("+ return shares(total)\n") + fenced(PATCH), ["TEXT_IGNORED"]],
    [
      "in a list item",
      `1. Apply:\n${fenced(PATCH).replace(/^(?=.)/gm, "   ")}2. Test\n`,
      ["INDENT_REMOVED", "TEXT_IGNORED"],
    ],
    [
      "quoted in a reply",
      `You wrote:\n${PATCH.replace(/^(?=.)/gm, "> ")}\nThanks\n`,
      ["INDENT_REMOVED", "TEXT_IGNORED"],
    ],
    ["before a list, with no fence", `${PATCH}\n- Keeps the total\n  intact\n\n---\nDone\n`, ["TEXT_IGNORED"]],
    ["without prefixes", named("pkg/money.py", "pkg/money.py"), ["PATH_ADJUSTED"]],
    ["with ./", named("./pkg/money.py", "./pkg/money.py"), ["PATH_ADJUSTED"]],
    ["with mnemonic prefixes", named("i/pkg/money.py", "w/pkg/money.py"), ["PATH_ADJUSTED"]],
    ["with one prefix twice", named("a/pkg/money.py", "a/pkg/money.py"), ["PATH_ADJUSTED"]],
    ["between two copies", named("/tmp/x/repo/pkg/money.py", "../y/repo/pkg/money.py"), ["PATH_ADJUSTED"]],
    ["against a backup", named("pkg/money.py.orig", "pkg/money.py"), ["PATH_ADJUSTED"]],
    ["against an edited copy", named("pkg/money.py", "pkg/money.py.new"), ["PATH_ADJUSTED"]],
    ["from the folder above", named("a/repo/pkg/money.py", "b/repo/pkg/money.py"), ["PATH_ADJUSTED"]],
    ["from a folder below", named("a/money.py", "b/money.py"), ["PATH_ADJUSTED"]],
    ["with Windows paths", named("old\\pkg\\money.py", "new\\pkg\\money.py"), ["PATH_ADJUSTED"]],
    [
      "with spaces before the date",
      named("a/pkg/money.py  2026-01-01 10:00:00", "b/pkg/money.py  2026-01-01 10:05:00"),
      [],
    ],
    [
      "from svn",
      `Index: pkg/money.py\n${"=".repeat(67)}\n${named("pkg/money.py\t(revision 4)", "pkg/money.py\t(working copy)")}`,
      ["PATH_ADJUSTED"],
    ],
    ["with counts too high", counted("-5,9 +5,14"), ["COUNTS_CORRECTED"]],
    ["with counts too low", counted("-5,4 +5,4"), ["COUNTS_CORRECTED"]],
    ["with the wrong offset", counted("-90,7 +90,8"), ["HUNK_MOVED"]],
    ["with a bare @@", PATCH.replace(/@@.*/, "@@"), ["COUNTS_CORRECTED", "HUNK_MOVED"]],
    ["with dots for numbers", counted("..."), ["COUNTS_CORRECTED", "HUNK_MOVED"]],
    ["with blank context trimmed", trimmed(PATCH), ["BLANK_LINE_RESTORED"]],
    [
      "with many faults at once",
      Buffer.from(`\ufeff${crlf(`Fix:\n${fenced(trimmed(counted("-1,2 +1,20")))}`).trimEnd()}`, "utf16le"),
      ["BLANK_LINE_RESTORED", "COUNTS_CORRECTED", "HUNK_MOVED", "LINE_ENDS_CONVERTED", "TEXT_IGNORED", "UTF16_DECODED"],
    ],
  ])("%s", (_, patch, repairs) => {
    expect(apply(patch)).toEqual({ files: filesOf(FIXED), repairs });
  });
});

describe("the file's own bytes", () => {
  it.each([PATCH, crlf(PATCH), HEADER + crlf(HUNK), crlf(HEADER + crlf(HUNK))])("keep CRLF (%#)", (patch) => {
    expect(apply(patch, { "pkg/money.py": crlf(MONEY) }).files).toEqual(filesOf({ "pkg/money.py": crlf(FIXED_MONEY) }));
  });

  it("keep trailing space that the patch lost", () => {
    const spaced = (text: string): Files => ({ "pkg/money.py": text.replace('")\n\n', '")  \n    \n') });
    const repairs = ["TRAILING_SPACE_IGNORED"];
    expect(apply(PATCH, spaced(MONEY))).toEqual({ files: filesOf(spaced(FIXED_MONEY)), repairs });
  });

  it("keep a BOM first, and a missing last newline missing", () => {
    const patch = "--- a/f\n+++ b/f\n@@ -1 +1,3 @@\n+first\n only\n+last\n";
    expect(apply(patch, { f: "\ufeffonly" }).files).toEqual(filesOf({ f: "\ufefffirst\nonly\nlast" }));
  });
});

describe("a new file is never cut short", () => {
  const lines = ["a = 1", "", "-- x", "b = 2"];
  it.each([
    ["by a count that is too low", PATCH + creation("pkg/new.py", lines, 2)],
    ["by a count that is too high", creation("pkg/new.py", lines, 9) + PATCH],
    ["by a blank line without its plus", PATCH + creation("pkg/new.py", lines).replace("\n+\n", "\n\n")],
    ["in a fence of its own", `${fenced(PATCH)}And:\n${fenced(creation("pkg/new.py", lines, 9))}`],
    ["without /dev/null", PATCH + creation("pkg/new.py", lines).replace("/dev/null", "a/pkg/new.py")],
  ])("%s", (_, patch) => {
    expect(apply(patch).files).toEqual(filesOf({ ...FIXED, "pkg/new.py": `${lines.join("\n")}\n` }));
  });
});

describe("a repo's own file named dev/null", () => {
  const git = "diff --git a/dev/null b/dev/null\n";
  const move = "diff --git a/dev/null b/g\nsimilarity index 50%\nrename from dev/null\nrename to g\n";
  const [old, edit] = [{ "dev/null": "x\n" }, "@@ -1 +1 @@\n-x\n+y\n"];
  it.each([
    ["is deleted", old, `${git}deleted file mode 100644\n--- a/dev/null\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n`, {}],
    ["is created", {}, `${git}new file mode 100644\n${creation("dev/null", ["x"])}`, old],
    ["is edited", old, `--- a/dev/null\n+++ b/dev/null\n${edit}`, { "dev/null": "y\n" }],
    ["is renamed", old, `${move}--- a/dev/null\n+++ b/g\n${edit}`, { g: "y\n" }],
    ["is not meant by a slip", old, creation("g", ["y"]).replace("/dev", "a/dev"), { ...old, g: "y\n" }],
  ])("%s", (_, before, patch, after) => {
    expect(apply(patch, { f: "", ...before }).files).toEqual(filesOf({ f: "", ...after }));
  });
});

describe("hunks", () => {
  const base = { f: "a\nb\nx\nc\nd\ne\nx\nf\n" };
  it.each([
    ["out of order", "@@ -8 +8 @@\n-f\n+F\n@@ -1 +1 @@\n-a\n+A\n", "A\nb\nx\nc\nd\ne\nx\nF\n"],
    ["that share context", "@@\n-a\n+A\n b\n x\n@@\n b\n x\n-c\n", "A\nb\nx\nd\ne\nx\nf\n"],
    ["that drift together", "@@ -11 +11 @@\n-a\n+A\n@@ -17 +17 @@\n-x\n+X\n", "A\nb\nx\nc\nd\ne\nX\nf\n"],
  ])("%s", (_, hunks, f) => {
    expect(apply(`--- a/f\n+++ b/f\n${hunks}`, base).files).toEqual(filesOf({ f }));
  });

  it("whose blank last context was stripped with the text's end", () => {
    const patch = "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n-a\n+b\n \n \n".trimEnd();
    expect(apply(patch, { f: "a\n\n\nz\n" }).files).toEqual(filesOf({ f: "b\n\n\nz\n" }));
  });
});

describe("what the tools really write", () => {
  const noise = Buffer.from(Array.from({ length: 4000 }, (_, index) => (index * index) % 251));
  const before: Files = {
    ...BASE,
    "old name.py": MONEY.replaceAll("e", "E"),
    "gone.txt": "bye\n",
    "was-file": "x\n",
    "run.sh": "echo\n",
    "data.bin": noise,
    "latin.txt": Buffer.from("caf\xe9\n", "latin1"),
    alias: link("README.md"),
  };
  const after: Files = {
    ...FIXED,
    "pkg/copy.py": `${MONEY}# copied\n`,
    "new näme.py": `${MONEY.replaceAll("e", "E")}# moved\n`,
    "was-file/inside": "y",
    "run.sh": executable("echo\n"),
    "data.bin": Buffer.concat([noise, Buffer.from([1, 2])]),
    "new.bin": Buffer.from([0, 1, 2]),
    "latin.txt": Buffer.from("caf\xe8\n", "latin1"),
    'docs/"q"\t.md': "```diff\n--- a\n+++ b\n```\nred \x1b[31mtext\n",
    "pkg/py.typed": "",
    alias: link("pkg/money.py"),
  };

  it("git diff, with every kind of change", () => {
    const patch = new GitRepo().diff(before, after, "-C");
    for (const mark of ["rename from", "copy from", "new mode", "delta ", "literal "])
      expect(patch.includes(mark)).toBe(true);
    expect(apply(patch, before)).toEqual({ files: filesOf(after), repairs: [] });
  });

  it.each(["--color=always", "--no-prefix", "-U0", "--irreversible-delete", "--stat", "--dst-prefix=x/y/"])(
    "git diff %s",
    (option) => {
      expect(apply(new GitRepo().diff(before, after, option), before).files).toEqual(filesOf(after));
    },
  );

  it.each([[[]], [["--attach"]], [["--signature=Dev"]], [["--no-signature"]]])("git format-patch %j", (options) => {
    const repo = new GitRepo();
    const root = repo.commit(before);
    const message = "Start\n\n- one\n+ two\n\n    --- a/x\n    +++ b/x\n    @@ -1 +1 @@\n```\n";
    const first = repo.commit({ ...before, "pkg/money.py": `${MONEY}- \n`, draft: "1\n" }, [root], message);
    const mailbox = repo.git(["format-patch", "--stdout", "-C", ...options, `${root}..${repo.commit(after, [first])}`]);
    expect(apply(mailbox, before).files).toEqual(filesOf(after));
  });

  it("git format-patch, removing lines that look like the end of a mail", () => {
    const [repo, rules] = [new GitRepo(), { f: `Title\n${"-".repeat(30)}\n- \n-\n` }];
    const fix = repo.commit({ f: "Title\n=====\n" }, [repo.commit(rules)]);
    expect(apply(repo.git(["format-patch", "--stdout", "-1", fix]), rules).files).toEqual(
      filesOf({ f: "Title\n=====\n" }),
    );
  });

  it("git show", () => {
    const repo = new GitRepo();
    const shown = repo.git(["show", "--binary", "--color=always", repo.commit(after, [repo.commit(before)])]);
    expect(apply(shown, before).files).toEqual(filesOf(after));
  });

  const old = { ...BASE, "gone.txt": "bye\n", "pkg/a.py": MONEY.toUpperCase() };
  const changed = { ...FIXED, "docs/README.md": "new\n", "pkg/b.py": MONEY.toUpperCase() };
  const litter = {
    "pkg/__pycache__/money.pyc": Buffer.from([0, 1]),
    ".pytest_cache/v": "x\n",
    "env/pyvenv.cfg": "x\n",
  };
  it.each([
    ["diff", "-ruN", "old", "new"],
    ["diff", "-ruN", "--color=always", "./old/", "new/"],
    ["git", "diff", "--no-index", "old", "new"],
  ])("%s %s %s, with litter", (program, ...args) => {
    const cwd = scratch({ ...under("old", old), ...under("new", { ...changed, ...litter }) });
    const { files, repairs } = apply(spawnSync(program, args, { cwd, env: { PATH: process.env.PATH } }).stdout, old);
    expect(files).toEqual(filesOf(changed));
    expect(repairs).toContain("LITTER_IGNORED");
  });
});
