import { join } from "node:path";
import { expect, it } from "vitest";
import { sizeOfTask } from "../../services/gate/door/check-material.js";
import { packTask } from "../../services/verdict/archive/pack-task.js";
import { readArchive } from "../../services/verdict/archive/read-archive.js";
import { writeArchive } from "../../services/verdict/archive/write-archive.js";
import { fileDigests } from "../../services/verdict/screening/seal.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { taskOfTree } from "../../services/verdict/task/task-of-tree.js";
import { writeTask } from "../../services/verdict/task/write-task.js";
import { refusalOf } from "../tree/refusal-of.js";
import { scratch } from "../tree/scratch.js";
import { executable, type Files, link, shown, treeOf } from "../tree/tree-of.js";

const TASK: Files = { "task.yaml": "title: A bug", "bug.md": "It breaks.", "repo/app.py": "", "hidden/test_a.py": "" };
const STRAYS = {
  "wrong/.gitkeep": "",
  "wrong/.DS_Store": "x",
  "wrong/README.md": "Known to be wrong.",
  "wrong/Desktop.ini": "x",
  "wrong/.idea/workspace.xml": "x",
  "wrong/a.patch~": "x",
};
const FIXES: Files = {
  "alternatives/reply.md": executable("one\r\n"),
  "alternatives/more/same": link("../reply.md"),
  "wrong/readme-only.patch": "two",
};
const digestsOf = (files: Files, salt = "00") => fileDigests(loadTask(scratch(files)), salt);

it("reads the same patches from a folder, an archive, an upload and an export", async () => {
  const files = { ...TASK, ...STRAYS, ...FIXES };
  const task = loadTask(scratch(files));
  expect(shown(task.alternatives!)).toEqual({ "reply.md": "file: one\r\n", "more/same": "file: one\r\n" });
  expect(shown(task.wrong!)).toEqual({ "readme-only.patch": "file: two" });
  expect(sizeOfTask(task).files).toBe(7);

  for (const archive of [await writeArchive(treeOf(files), "task"), await packTask(scratch(files))])
    expect(taskOfTree(await readArchive(archive))).toEqual(task);
  const copy = join(scratch(), "copy");
  writeTask(task, copy);
  expect(loadTask(copy)).toEqual(task);
});

it("keeps the digests of a task that has no such patch", () => {
  expect(Object.keys(digestsOf(TASK))).toEqual(["settings", "bugReport", "baseTree", "hiddenTests", "reference"]);
  expect(digestsOf({ ...TASK, ...STRAYS })).toStrictEqual(digestsOf(TASK));
});

it("seals each patch's folder, name and bytes, under the salt", () => {
  const seals = [
    digestsOf({ ...TASK, "wrong/a": "one" }).wrong,
    digestsOf({ ...TASK, "wrong/a": "one" }, "01").wrong,
    digestsOf({ ...TASK, "wrong/a": "two" }).wrong,
    digestsOf({ ...TASK, "wrong/b": "one" }).wrong,
    digestsOf({ ...TASK, "alternatives/a": "one" }).alternatives,
  ];
  expect(new Set(seals.filter(Boolean)).size).toBe(5);
});

const many = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`wrong/${at}`, "x"]));

it("takes ten patches, whatever lies beside them", () => {
  expect(loadTask(scratch({ ...TASK, ...STRAYS, ...many(10) })).wrong?.size).toBe(10);
});

it.each<[string, Files, string]>([
  ["TREE_TOO_LARGE", many(11), "more than 10 patches"],
  ["TASK_FILE_TOO_LARGE", { "wrong/a.patch": Buffer.alloc(2 ** 24 + 1, "x") }, "wrong/a.patch is larger"],
  ["TASK_INCOMPLETE", { "alternatives/a.patch": "\ufeff\r\n" }, "alternatives/a.patch is empty"],
  ["TASK_INCOMPLETE", { "wrong/a.patch": link("gone.patch") }, "wrong/a.patch is missing"],
  ["TASK_INCOMPLETE", { wrong: "x" }, "wrong is not a folder"],
  ["TASK_SECRET_EXPOSED", { "repo/fixes/a.patch": "x", alternatives: link("repo/fixes") }, "agents would see it"],
  ["TREE_LINK_UNSAFE", { "wrong/a.patch": link("../repo/app.py") }, "a.patch"],
])("refuses with %s (%#)", (code, files, words) => {
  const all = { ...TASK, ...files };
  for (const load of [() => loadTask(scratch(all)), () => taskOfTree(treeOf(all))])
    expect(refusalOf(load)).toMatchObject({ code, message: expect.stringContaining(words) });
});
