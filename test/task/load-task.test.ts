import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { writeTask } from "../../services/verdict/task/write-task.js";
import { changedPaths } from "../../services/verdict/tree/changed-paths.js";
import { refusalOf } from "../tree/refusal-of.js";
import { scratch } from "../tree/scratch.js";
import { type Files, link, treeOf } from "../tree/tree-of.js";

const TASK: Files = {
  "task.yaml": "\ufefftitle: A bug\r\n",
  "bug.md": "It breaks.\n",
  "repo/app.py": "",
  "repo/tests/test_app.py": "",
  "hidden/tests/test_bug.py": "",
};

function without(path: string): Files {
  return Object.fromEntries(Object.entries(TASK).filter(([name]) => !name.startsWith(path)));
}

it("loads the example, whose reference applies", () => {
  const { repo, hidden, reference } = loadTask(join(import.meta.dirname, "../../examples/billsplit"));
  expect([...hidden.keys()]).toEqual(["tests/test_remainder.py"]);
  expect(changedPaths(repo, applyPatch(repo, reference!).tree)).toEqual(["billsplit/money.py"]);
});

it("writes back the same bytes, and ignores files it does not know", () => {
  const task = loadTask(scratch({ ...TASK, "reference.patch": "x\r\n", "seal.json": "{}" }));
  const copy = join(scratch(), "copy");
  writeTask(task, copy);
  expect(loadTask(copy)).toEqual(task);
  expect(readdirSync(copy).sort()).toEqual(["bug.md", "hidden", "reference.patch", "repo", "task.yaml"]);
  expect(refusalOf(() => writeTask(task, copy)).code).toBe("FOLDER_NOT_EMPTY");
});

it("leaves nothing behind when a task cannot be written", () => {
  const folder = scratch();
  const task = { ...loadTask(scratch(TASK)), hidden: treeOf({ out: link("..") }) };
  expect(refusalOf(() => writeTask(task, folder)).code).toBe("TREE_LINK_UNSAFE");
  expect(readdirSync(folder)).toEqual([]);
});

it.each<[string, Files, string]>([
  ["TASK_INCOMPLETE", { ...without("task.yaml"), "task.yml": "title: x" }, "Rename task.yml"],
  ["TASK_INCOMPLETE", { ...TASK, "bug.md": " \n" }, "bug.md is empty"],
  ["TASK_INCOMPLETE", without("repo"), "repo is missing"],
  ["TASK_INCOMPLETE", without("hidden"), "hidden is missing"],
  ["TASK_INCOMPLETE", { ...without("hidden"), "hidden/.DS_Store": "" }, "hidden is empty"],
  ["TASK_INCOMPLETE", { ...TASK, "reference.patch": link("moved.patch") }, "reference.patch is missing"],
  ["TASK_FILE_TOO_LARGE", { ...TASK, "bug.md": "x".repeat(2 ** 20 + 1) }, "1024 KiB"],
  ["TASK_SECRET_EXPOSED", { ...without("hidden"), hidden: link("repo/tests") }, "agents would see it"],
  ["TREE_LINK_UNSAFE", { ...TASK, "repo/peek": link("../hidden") }, "peek"],
  ["TASK_SETTINGS_INVALID", { ...TASK, "task.yaml": "title: x\nrepo_tests: repo/tests" }, 'Did you mean "tests"?'],
  ["TASK_SETTINGS_INVALID", { ...TASK, "task.yaml": "title: x\ninputs: app.py" }, "not in hidden/"],
])("refuses with %s (%#)", (code, files, words) => {
  const refusal = refusalOf(() => loadTask(scratch(files)));
  expect(refusal.code).toBe(code);
  expect(`${refusal.message} ${refusal.hint}`).toContain(words);
});

it("points from task.yaml to its folder", () => {
  const folder = scratch(TASK);
  const refusal = refusalOf(() => loadTask(join(folder, "task.yaml")));
  expect(refusal).toMatchObject({ code: "TASK_NOT_FOUND", hint: expect.stringContaining(folder) });
});
