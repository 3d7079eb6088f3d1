import { linkSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ARCHIVE_LIMITS, type ArchiveLimits } from "../../services/verdict/archive/limits.js";
import { packTask } from "../../services/verdict/archive/pack-task.js";
import { readArchive } from "../../services/verdict/archive/read-archive.js";
import { unpackTo } from "../../services/verdict/archive/unpack-to.js";
import { writeArchive } from "../../services/verdict/archive/write-archive.js";
import { type Diagnostic, Refusal } from "../../services/verdict/diagnostic.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { taskOfTree } from "../../services/verdict/task/task-of-tree.js";
import { checkTree } from "../../services/verdict/tree/check-tree.js";
import { readTree } from "../../services/verdict/tree/read-tree.js";
import { refusalOf } from "../tree/refusal-of.js";
import { scratch } from "../tree/scratch.js";
import { executable, type Files, link, shown, treeOf } from "../tree/tree-of.js";
import { made, tarOf, zipOf } from "./made.js";

const runs = (count: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: count * Number(process.env.FUZZ_SCALE ?? 1),
});

const PLAIN = {
  "task.yaml": "\ufefftitle: A bug\r\n",
  "bug.md": "It breaks.\n",
  "repo/app.py": "",
  "repo/café.py": "x = 1\r\n",
  "hidden/tests/test_bug.py": "def test_it(): ...\n",
};
const TASK: Files = {
  ...PLAIN,
  "reference.patch": "x\n",
  "repo/run.sh": executable("#!/bin/sh\n"),
  "repo/alias.py": link("café.py"),
  [`repo/${"deep/".repeat(30)}${"é".repeat(60)}.bin`]: Buffer.from([0, 255, 13, 10]),
};
const LITTER: Files = {
  "repo/.DS_Store": "",
  "repo/._app.py": "",
  "repo/__pycache__/app.pyc": "",
  "repo/.venv/pyvenv.cfg": "",
  "repo/.venv/bin/python": link("/usr/bin/python3"),
  "notes.txt": "",
};

const inside = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, entry]) => [`${folder}/${path}`, entry]));
const taskOf = async (archive: Uint8Array) => taskOfTree(await readArchive(archive));

async function refusal(work: Promise<unknown>): Promise<Diagnostic> {
  const error = await work.then(
    () => new Error("Nothing was refused."),
    (thrown: unknown) => thrown,
  );
  if (error instanceof Refusal) return error.diagnostic;
  throw error;
}

describe("an archive gives its folder's task", () => {
  it.each([
    ["tar -czf - work/task"],
    ["tar -C work -cf - task"],
    ["tar -C work/task -czf - ."],
    ["tar -C work/task --format=pax -cf - ."],
    ["git -C work/task archive --format=tar.gz HEAD"],
    ["git -C work/task archive --format=tar --prefix=v1/ HEAD"],
    ["git -C work/task archive --format=zip --prefix=v1/ HEAD"],
  ])("%s", async (line) => {
    const root = scratch(inside("work/task", { ...TASK, ...LITTER }));
    const folder = join(root, "work/task");
    linkSync(join(folder, "repo/run.sh"), join(folder, "hidden/same.sh"));
    made(folder, "git", "init", "-q");
    made(folder, "git", "add", "-A");
    made(folder, "git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Task");
    const [program, ...args] = line.split(" ");
    expect(await taskOf(made(root, program!, ...args))).toEqual(loadTask(folder));
  });

  it("from macOS, with decomposed names, in UTF-8 that no flag announces", async () => {
    const items = Object.entries(PLAIN).map(([path, body]) => ({ name: `Tâche/${path}`.normalize("NFD"), body }));
    const finder = items.flatMap((item) => [item, { name: `__MACOSX/${item.name}`.replace(/[^/]+$/, "._$&") }]);
    const apple = {
      path: "PaxHeader/x",
      type: "ExtendedHeader",
      body: "40 SCHILY.xattr.com.apple.provenance=\n\0\n",
    } as const;
    const expected = loadTask(scratch(PLAIN));
    expect(await taskOf(zipOf(finder.map((item) => ({ ...item, mode: 0o100644 }))))).toEqual(expected);
    expect(await taskOf(tarOf(...items.flatMap(({ name, body }) => [apple, { path: name, body }])))).toEqual(expected);
  });

  it("from Windows, with backslashes, CP437 and no modes", async () => {
    const cp437 = (path: string) => Buffer.from(path.replaceAll("/", "\\").replace("é", "\x82"), "latin1");
    const items = Object.entries(inside("task", { ...PLAIN, "repo/Thumbs.db": "" }));
    const zip = zipOf([
      { name: "task\\repo\\" },
      ...items.map(([path, body]) => ({ name: cp437(path), body: `${body}` })),
    ]);
    expect(await taskOf(zip)).toEqual(loadTask(scratch(PLAIN)));
  });

  it("but not if it holds more, and then says so", async () => {
    const folder = scratch({ ...inside("task", PLAIN), "desktop.ini": "" });
    expect((await refusal(taskOf(made(folder, "tar", "-cf", "-", ".")))).message).toContain("task/task.yaml, but also");
  });

  it("keeps a decomposed name that does not come from macOS", async () => {
    const folder = scratch({ ...PLAIN, "repo/.DS_Store": "", ["repo/café.py".normalize("NFD")]: "" });
    expect(await taskOf(made(folder, "tar", "-cf", "-", "."))).toEqual(loadTask(folder));
  });

  it("follows the task's own entries where they are links", async () => {
    const { "bug.md": report, ...rest } = PLAIN;
    const folder = scratch({ ...rest, "bug.md": link("docs/issue.md"), docs: link("text"), "text/issue.md": report });
    expect(await taskOf(made(folder, "tar", "-cf", "-", "."))).toEqual(loadTask(folder));
    expect(await taskOf(await packTask(folder))).toEqual(loadTask(folder));
  });

  it.each<Files>([
    { "bug.md": " \n" },
    { "task.yaml": "titel: x" },
    { "task.yaml": "title: x\ninputs: app.py" },
    { "reference.patch": link("moved.patch") },
    { "reference.patch": link("repo/café.py") },
    { "repo/peek": link("../hidden") },
  ])("and its folder's refusal (%#)", async (change) => {
    const folder = scratch({ ...PLAIN, ...change });
    const { code, message, hint } = refusalOf(() => loadTask(folder));
    const same = { code, hint, message: message.replaceAll(`${folder}/`, "") };
    expect(await refusal(taskOf(made(folder, "tar", "-czf", "-", ".")))).toMatchObject(same);
  });
});

describe("refusals", () => {
  const SMALL: ArchiveLimits = { bytes: 2 ** 17, unpackedBytes: 2 ** 20, files: 8 };
  const zeros = Buffer.alloc(2 ** 21);
  const many = (count: number) => Array.from({ length: count }, (_, at) => `f${at}`);
  const two = tarOf({ path: "a", body: "1" }, { path: "b", body: "2" });
  const stored = zipOf([{ name: "a", body: "right", method: 0 }]);
  const hardLinks = many(7).map((path) => ({ path, type: "Link", linkpath: "a" }) as const);

  it.each<[string, string, Buffer]>([
    ["ARCHIVE_TOO_LARGE", "is larger than", zeros],
    ["ARCHIVE_TOO_LARGE", "unpacks to more than 1 MiB", gzipSync(tarOf({ path: "a", body: zeros }))],
    ["ARCHIVE_TOO_LARGE", "unpacks to more than 1 MiB", gzipSync(Buffer.concat([two, zeros]))],
    ["ARCHIVE_TOO_LARGE", "unpacks to more than 1 MiB", zipOf([{ name: "a", body: zeros }])],
    ["ARCHIVE_TOO_LARGE", "unpacks to more", gzipSync(tarOf({ path: "a", body: Buffer.alloc(2 ** 18) }, ...hardLinks))],
    ["ARCHIVE_TOO_LARGE", "more than 8 files", tarOf(...many(9).map((path) => ({ path })))],
    ["ARCHIVE_TOO_LARGE", "more than 8 files", zipOf(many(33).map((name) => ({ name: `._${name}` })))],
    ["ARCHIVE_TOO_LARGE", "or folders", tarOf({ path: "a" }, { path: `${"d/".repeat(9)}f` })],
    ["ARCHIVE_DAMAGED", "size that its header claims", zipOf([{ name: "a", body: zeros, claimedSize: 10 }])],
    ["ARCHIVE_DAMAGED", "size that its header claims", zipOf([{ name: "a", body: zeros, claimedSize: 2 ** 19 }])],
    ["ARCHIVE_DAMAGED", "wrong checksum", Buffer.from(stored.toString("latin1").replace("right", "wrong"), "latin1")],
    ["ARCHIVE_DAMAGED", "end is missing", two.subarray(0, 1024)],
    ["ARCHIVE_DAMAGED", "more after its end", Buffer.concat([two, two])],
    ["ARCHIVE_DAMAGED", "hard link", tarOf(hardLinks[0]!)],
    ["ARCHIVE_PATH_UNSAFE", "a/../../b", tarOf({ path: "a/../../b" })],
    ["ARCHIVE_PATH_UNSAFE", "/tmp/b", tarOf({ path: "/tmp/b" })],
    ["ARCHIVE_PATH_UNSAFE", "../b", tarOf({ path: "a", type: "Link", linkpath: "../b" })],
    ["ARCHIVE_PATH_UNSAFE", "../b", zipOf([{ name: "..\\b" }])],
    ["ARCHIVE_PATH_UNSAFE", "C:/b", zipOf([{ name: "C:\\b" }])],
    ["TREE_LINK_UNSAFE", "outside", tarOf({ path: "top/a", type: "SymbolicLink", linkpath: "../b" })],
    ["TREE_LINK_UNSAFE", "outside", zipOf([{ name: "a", body: "/tmp", mode: 0o120777 }])],
    ["TREE_PATH_INVALID", "beneath it", tarOf({ path: "a", type: "SymbolicLink", linkpath: "b" }, { path: "a/c" })],
    ["TREE_PATH_INVALID", "not UTF-8", zipOf([{ name: Buffer.from([0xff]), flags: 0x800 }])],
    ["TREE_PATH_INVALID", "too long", zipOf([{ name: "a/".repeat(2000) }])],
    ["ARCHIVE_DUPLICATE", "a twice", tarOf({ path: "a" }, { path: "./a" })],
    ["ARCHIVE_DUPLICATE", "a/b twice", zipOf([{ name: "a/b" }, { name: "a\\b" }])],
    ["TREE_SPECIAL_FILE", "device", tarOf({ path: "a", type: "CharacterDevice" })],
    ["TREE_SPECIAL_FILE", "pipe", zipOf([{ name: "a", mode: 0o010644 }])],
    ["ARCHIVE_ENCRYPTED", "encrypted", zipOf([{ name: "a", flags: 1 }])],
    ["ARCHIVE_ENCRYPTED", "encrypted", zipOf([{ name: "a", flags: 0x41 }])],
    ["ARCHIVE_UNSUPPORTED", "method 14", zipOf([{ name: "a", method: 14 }])],
    ["ARCHIVE_UNSUPPORTED", "7z", Buffer.from("377abcaf271c0004", "hex")],
    ["ARCHIVE_UNSUPPORTED", "rar", Buffer.from("Rar!\x1a\x07\x01\x00")],
    ["ARCHIVE_UNSUPPORTED", "xz", Buffer.from("fd377a585a000004", "hex")],
    ["ARCHIVE_UNSUPPORTED", "twice", gzipSync(gzipSync(two))],
    ["ARCHIVE_UNSUPPORTED", "empty", Buffer.alloc(0)],
    ["ARCHIVE_UNSUPPORTED", "is not a tar.gz", Buffer.from("title: A bug\n".repeat(100))],
  ])("%s: %s (%#)", async (code, words, archive) => {
    expect(await refusal(readArchive(archive, SMALL))).toMatchObject({ code, message: expect.stringContaining(words) });
  });

  it("stops inflating at the limit", async () => {
    // Members of a gzip file follow one another, so this is over 4 GiB.
    const bomb = Buffer.concat(Array<Buffer>(4200).fill(gzipSync(Buffer.alloc(2 ** 20))));
    expect(bomb.length).toBeLessThan(ARCHIVE_LIMITS.bytes);
    expect((await refusal(readArchive(bomb))).message).toContain("unpacks to more than");
  });

  it("does not unpack over other files, and keeps a sealed task from other users", async () => {
    const archive = await writeArchive(treeOf({ "seal.json": "{}", "hidden/a": "" }), "task");
    expect((await refusal(unpackTo(archive, scratch({ a: "" })))).code).toBe("FOLDER_NOT_EMPTY");
    const folder = join(scratch(), "new");
    await unpackTo(archive, folder);
    expect([...readTree(folder).keys()]).toEqual(["hidden/a", "seal.json"]);
    expect(statSync(folder).mode & 0o077).toBe(0);
  });
});

describe("properties", () => {
  const name = fc.oneof(
    fc.constantFrom(
      "a",
      "b c",
      "é",
      "e\u0301",
      "日本",
      "line\nbreak",
      "q\\q",
      "-x",
      "=",
      "n".repeat(99),
      "ü".repeat(70),
    ),
    fc.stringMatching(/^[a-z]{1,3}$/),
  );
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => `${names.join("/")}.f`);
  const content = fc
    .oneof(
      fc.uint8Array(),
      fc.nat(3).map((blocks) => new Uint8Array(blocks * 512)),
    )
    .map((bytes) => Buffer.from(bytes));
  const entry = fc.oneof(
    fc.record({ kind: fc.constantFrom("file", "executable"), content }),
    name.map((target) => link(`${target}.none`)),
  );
  const trees = fc.dictionary(path, entry, { maxKeys: 8 }).map((files) => treeOf({ ...files, root: "" }));

  it("reads what it writes, and so does tar", async () => {
    await fc.assert(
      fc.asyncProperty(trees, async (tree) => {
        const archive = await writeArchive(tree, "top");
        expect(shown(await readArchive(archive))).toEqual(shown(tree));
        const folder = scratch({ "a.tgz": Buffer.from(archive) });
        made(folder, "tar", "-xzf", "a.tgz");
        expect(shown(readTree(join(folder, "top")))).toEqual(shown(tree));
        for (const format of ["gnu", "pax"]) {
          expect(shown(await readArchive(made(folder, "tar", `--format=${format}`, "-cf", "-", "top")))).toEqual(
            shown(tree),
          );
        }
      }),
      runs(25),
    );
  });

  const sample = treeOf(TASK);
  async function samples(): Promise<Buffer[]> {
    const gzip = Buffer.from(await writeArchive(sample, "top"));
    const modes = { file: 0o100644, executable: 0o100755, link: 0o120777 };
    return [
      gzip,
      gunzipSync(gzip),
      zipOf([...sample].map(([name, { kind, content }]) => ({ name, body: content, mode: modes[kind] }))),
    ];
  }
  const orRefused = (bytes: Buffer) =>
    readArchive(bytes, { ...ARCHIVE_LIMITS, unpackedBytes: 2 ** 16, files: 100 }).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });

  it("never takes a part of an archive for the whole", async () => {
    for (const archive of await samples()) {
      expect(shown(await readArchive(archive))).toEqual(shown(sample));
      const cuts = fc.oneof(
        fc.nat(archive.length - 1),
        fc.nat(Math.floor((archive.length - 1) / 512)).map((n) => n * 512),
      );
      const property = fc.asyncProperty(cuts, async (cut) => {
        const tree = await orRefused(archive.subarray(0, cut));
        if (tree) expect(shown(tree)).toEqual(shown(sample));
      });
      await fc.assert(property, runs(100));
    }
  });

  it("gives a safe tree or a refusal, whichever bytes are changed", async () => {
    for (const archive of await samples()) {
      const edits = fc.array(fc.tuple(fc.nat(archive.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
      const property = fc.asyncProperty(edits, async (changes) => {
        const changed = Buffer.from(archive);
        for (const [at, byte] of changes) changed[at] = byte;
        const tree = await orRefused(changed);
        if (tree) checkTree(tree, "the result");
      });
      await fc.assert(property, runs(200));
    }
  });
});
