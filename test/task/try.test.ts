import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { writeArchive } from "../../services/verdict/archive/write-archive.js";
import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import { type Download, downloadFiles } from "../../services/verdict/task/download.js";
import { parseSettings } from "../../services/verdict/task/parse-settings.js";
import { patchOfDownload } from "../../services/verdict/task/patch-of-download.js";
import { downloadOfTree, readDownload } from "../../services/verdict/task/read-download.js";
import { changedPaths } from "../../services/verdict/tree/changed-paths.js";
import { made } from "../archive/made.js";
import { fixbond } from "../support/command.js";
import { LIMITS, openHost } from "../support/tasks.js";
import { refusalOf } from "../tree/refusal-of.js";
import { scratch } from "../tree/scratch.js";
import { treeOf } from "../tree/tree-of.js";

const SECRET = "quincebarrow";
const SETTINGS = `# ${SECRET}
title: Wrong values
repo_tests: [tests, tests/test_${SECRET}.py]
exclude: test_${SECRET}
inputs: data/${SECRET}.csv
`;
const TESTS = `import value
def test_kept(): assert value.KEPT == 1
def test_other(): assert value.OTHER == 1
def test_bug(): assert value.BUG == 2
def test_hopeless(): assert False
`;

let download: Download;
beforeAll(async () => {
  download = {
    job: "a".repeat(64),
    task: "b".repeat(64),
    settings: parseSettings(Buffer.from(SETTINGS)),
    bugReport: Buffer.from("BUG should be 2.\n"),
    repo: treeOf({ "value.py": "KEPT = 1\nOTHER = 1\nBUG = 1\n", "tests/test_value.py": TESTS }),
    limits: LIMITS,
    environment: await resolveEnvironment({ ...(await openHost()), requirements: [] }),
  };
});

const unpacked = (): string => scratch(Object.fromEntries(downloadFiles(download)));

it("holds nothing that names a hidden test or file", () => {
  const files = downloadFiles(download);
  expect([...files].filter(([path, { content }]) => `${path}${content}`.includes(SECRET))).toEqual([]);
  expect(parseSettings(files.get("task.yaml")!.content)).toMatchObject({ title: "Wrong values", repoTests: ["tests"] });
});

it("tries the edits in a folder, and tells a fixed test from one that failed before", async () => {
  const folder = unpacked();
  writeFileSync(join(folder, "repo/value.py"), "KEPT = 1\nOTHER = 1\nBUG = 2\n");
  const { status, stdout } = await fixbond(["try", folder]);
  expect(stdout).toContain("The patch broke nothing: 2 of 2 public tests passed.");
  expect(stdout).toContain("pass now: tests/test_value.py::test_bug\n");
  expect(stdout).toContain("base too: tests/test_value.py::test_hopeless\n");
  expect(status).toBe(0);
});

it("says what a patch broke, although the patch deletes that test", async () => {
  const folder = scratch({ "job.tar.gz": Buffer.from(await writeArchive(downloadFiles(download), "job")) });
  const input =
    "--- a/value.py\n+++ b/value.py\n@@ -1,2 +1,2 @@\n-KEPT = 1\n+KEPT = 5\n OTHER = 1\n" +
    "--- a/tests/test_value.py\n+++ b/tests/test_value.py\n@@ -1,2 +1 @@\n import value\n-def test_kept(): assert value.KEPT == 1\n";
  const { status, stdout } = await fixbond(["try", join(folder, "job.tar.gz"), "-", "--json"], { input });
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    job: download.job,
    expected: 2,
    passed: 1,
    broken: [{ test: "tests/test_value.py::test_kept", set: "regression", message: expect.stringContaining("5 == 1") }],
    changed: ["value.py"],
    setAside: ["tests/test_value.py"],
  });
  expect(status).toBe(1);
});

it("refuses a patch that does not apply", async () => {
  const input = "--- a/value.py\n+++ b/value.py\n@@ -1 +1 @@\n-KEPT = 7\n+KEPT = 5\n";
  const { status, stderr } = await fixbond(["try", unpacked(), "-"], { input });
  expect([status, stderr]).toEqual([3, expect.stringContaining("PATCH_DOES_NOT_APPLY")]);
});

it("makes the patch from the files, whatever git and other tools have done in repo/", () => {
  const folder = unpacked();
  const repo = join(folder, "repo");
  made(repo, "git", "init", "-q");
  rmSync(join(repo, "value.py"));
  mkdirSync(join(repo, "value.egg-info"));
  for (const name of ["new.py", ".coverage", "value.egg-info/PKG-INFO"]) writeFileSync(join(repo, name), "x = 1\n");
  made(repo, "git", "add", "-A");
  const { tree, repairs } = applyPatch(download.repo, patchOfDownload(readDownload(folder)).patch);
  expect([changedPaths(download.repo, tree), repairs]).toEqual([["new.py", "value.py"], []]);
});

it("leaves out the new files that .gitignore names, unless the base has such files beside them", () => {
  const repo = treeOf({ ".gitignore": "\ufeffbuild/\r\n*.log\r\n!kept.log\r\n", "a.log": "", "pkg/build/old.py": "" });
  const kept = [":new.py", "kept.log", "pkg/build/new.py", "pkg/build/old.py"];
  const ignored = ["b.log", "build/lib/é.py", "env/.gitignore", "env/bin/tool"];
  const edits = treeOf(Object.fromEntries([...kept, ...ignored].map((path) => [`repo/${path}`, "*\n"])));
  const result = patchOfDownload(downloadOfTree(new Map([...downloadFiles({ ...download, repo }), ...edits]), "job"));
  expect([changedPaths(repo, applyPatch(repo, result.patch).tree), result.ignored]).toEqual([kept, ignored]);
});

it("refuses a download that is unedited, or damaged, or none", () => {
  const folder = unpacked();
  const refused = (path: string) => refusalOf(() => patchOfDownload(readDownload(path)));
  expect(refused(folder).code).toBe("PATCH_EMPTY");
  expect(refused(join(folder, "repo")).message).toContain("job.json is missing");
  writeFileSync(join(folder, ".base/value.py"), "");
  expect(refused(folder).message).toContain(".base/ is missing or has been changed");
  writeFileSync(join(folder, "job.json"), "{");
  expect(refused(folder).message).toContain("job.json is damaged");
});
