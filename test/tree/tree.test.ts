import { execFileSync } from "node:child_process";
import { readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { checkTree } from "../../services/verdict/tree/check-tree.js";
import { TREE_LIMITS } from "../../services/verdict/tree/limits.js";
import { LITTER, withoutLitter } from "../../services/verdict/tree/litter.js";
import { readTree } from "../../services/verdict/tree/read-tree.js";
import { treeDigest } from "../../services/verdict/tree/tree.js";
import { writeTree } from "../../services/verdict/tree/write-tree.js";
import { refusalOf } from "./refusal-of.js";
import { scratch } from "./scratch.js";
import { executable, type Files, link, shown, treeOf } from "./tree-of.js";

const KEPT: Files = {
  "pkg/core.py": "x = 1\r\n",
  "pkg/empty": "",
  "bin/run": executable("#!/bin/sh\n"),
  "docs/счёт 1.bin": Buffer.from([0, 255, 10]),
  "docs/core": link("../pkg/core.py"),
  "docs/pkg": link("../pkg"),
  dangling: link("not/there"),
  ".gitignore": "*.pyc\n",
  "pyvenv.cfg": "",
  "venv/__init__.py": "",
};

describe("readTree", () => {
  it("reads back what writeTree wrote, to the same digest", () => {
    const folder = join(scratch(), "new/folder");
    writeTree(treeOf(KEPT), folder);
    expect(shown(readTree(folder))).toEqual(shown(treeOf(KEPT)));
    expect(treeDigest(readTree(folder))).toBe(treeDigest(treeOf(KEPT)));
  });

  it("skips litter, and nothing else, as withoutLitter does", () => {
    const litter = Object.fromEntries(
      LITTER.names.flatMap((name) => [
        [`${name}/x`, ""],
        [`pkg/${name}`, ""],
      ]),
    );
    const files = { ...KEPT, ...litter, "pkg/._core.py": "", "env/pyvenv.cfg": "", "env/bin/python": link("/bin/sh") };
    expect(shown(readTree(scratch(files)))).toEqual(shown(treeOf(KEPT)));
    expect(shown(withoutLitter(treeOf(files)))).toEqual(shown(treeOf(KEPT)));
  });

  it.each<[string, Files]>([
    ["climbs out", { "a/out": link("../../x") }],
    ["is absolute", { out: link("/x") }],
    ["leaves and comes back", { out: link("../repo/x"), x: "" }],
    ["leaves by a chain", { a: link("d/b"), "d/b": link("../..") }],
    ["leaves through another link", { "d/up": link(".."), out: link("d/up/..") }],
    ["leaves past a missing folder", { out: link("missing/../..") }],
    ["loops", { a: link("b"), b: link("a") }],
  ])("refuses a link that %s", (_, files) => {
    expect(refusalOf(() => readTree(scratch(files))).code).toBe("TREE_LINK_UNSAFE");
  });

  it("keeps a link that only seems to leave", () => {
    expect(readTree(scratch({ "a/b/c": "", deep: link("a/b"), home: link("deep/../..") })).size).toBe(3);
  });

  it("refuses a pipe without opening it", () => {
    const folder = scratch();
    execFileSync("mkfifo", [join(folder, "pipe")]);
    expect(refusalOf(() => readTree(folder))).toMatchObject({ code: "TREE_SPECIAL_FILE", path: "pipe" });
  });

  it("refuses a name that is not UTF-8", () => {
    const folder = scratch();
    writeFileSync(Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.from([0xe9])]), "");
    expect(refusalOf(() => readTree(folder)).code).toBe("TREE_PATH_INVALID");
  });

  it("refuses too many bytes, too many files and a missing folder", () => {
    const folder = scratch({ sparse: "" });
    truncateSync(join(folder, "sparse"), 20 * TREE_LIMITS.bytes);
    expect(refusalOf(() => readTree(folder)).code).toBe("TREE_TOO_LARGE");
    const many = new Map(Array.from({ length: TREE_LIMITS.entries + 1 }, (_, index) => [`f${index}`, link("x")]));
    expect(refusalOf(() => checkTree(many, "it")).code).toBe("TREE_TOO_LARGE");
    expect(refusalOf(() => readTree(join(folder, "absent"))).code).toBe("TREE_UNREADABLE");
  });
});

describe("writeTree", () => {
  it.each<Files>([
    { "../x": "" },
    { "a//b": "" },
    { a: "", "a/b": "" },
    { a: link("."), "a/b": "" },
    { ["n".repeat(256)]: "" },
  ])("writes nothing of a tree with an unusable path (%#)", (files) => {
    const parent = scratch();
    expect(refusalOf(() => writeTree(treeOf(files), join(parent, "out"))).code).toBe("TREE_PATH_INVALID");
    expect(readdirSync(parent)).toEqual([]);
  });

  it("neither overwrites a file nor follows a link that is already there", () => {
    const elsewhere = scratch();
    const folder = scratch({ file: "old", pkg: link(elsewhere) });
    expect(refusalOf(() => writeTree(treeOf({ file: "new" }), folder)).code).toBe("FOLDER_UNWRITABLE");
    expect(refusalOf(() => writeTree(treeOf({ "pkg/x": "" }), folder)).code).toBe("FOLDER_UNWRITABLE");
    expect(readdirSync(elsewhere)).toEqual([]);
  });
});
