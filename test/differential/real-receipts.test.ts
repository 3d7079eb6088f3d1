// Both commands, on what `fixbond check`, `fixbond task export` and `fixbond keys` really write.
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { agreedResult, CLI } from "./both-commands.js";

const TASK = join(packageRoot, "examples/billsplit");
const folder = mkdtempSync(join(tmpdir(), "fixbond-differential-"));
const at = (name: string) => join(folder, name);
const verify = (words: string, input?: Buffer) =>
  agreedResult([...words.split(" "), "--root", "root.pub"], folder, input);

function fixbond(words: string[], expectedStatus = 0): string {
  const env = { ...process.env, FIXBOND_HOME: at("home") };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...words], {
    cwd: folder,
    env,
    encoding: "utf8",
  });
  expect(status, stdout + stderr).toBe(expectedStatus);
  return stdout;
}

beforeAll(() => {
  const exportKeys = (name: string) => writeFileSync(at(name), fixbond(["keys", "export"]));
  writeFileSync(at("root.pub"), fixbond(["keys", "root"]));
  exportKeys("older.json");
  fixbond(["keys", "renew"]);

  cpSync(join(TASK, "reference.patch"), at("fix.patch"));
  writeFileSync(at("useless.patch"), "--- /dev/null\n+++ b/NOTES.txt\n@@ -0,0 +1 @@\n+Looked into it.\n");
  fixbond(["check", TASK, "fix.patch", "--out", "pass.json"]);
  fixbond(["check", TASK, "useless.patch", "--out", "fail.json"], 1);
  fixbond(["task", "export", TASK, "--out", "exported"]);

  fixbond(["keys", "rotate", "--role", "local"]);
  exportKeys("rotated.json");
  fixbond(["keys", "revoke", JSON.parse(readFileSync(at("pass.json"), "utf8")).envelope.signatures[0].keyid]);
  exportKeys("revoked.json");
});
afterAll(() => rmSync(folder, { recursive: true }));

const BOUND = { status: 0, development: true, checked: { patch: true, task: true } };

test.each([
  ["pass.json --patch fix.patch --task exported --expect PASS --keys rotated.json", { ...BOUND, verdict: "PASS" }],
  ["fail.json --patch useless.patch --task exported --expect FAIL", { ...BOUND, reason: "BUG_NOT_FIXED" }],
  ["fail.json", { status: 0, verdict: "FAIL", checked: { patch: false, task: false } }],
  ["fail.json --expect PASS", { status: 1, code: "VERDICT_UNEXPECTED" }],
  ["pass.json --patch useless.patch", { status: 1, code: "PATCH_MISMATCH" }],
  ["pass.json --keys older.json", { status: 1, code: "KEY_LIST_OLDER" }],
  ["pass.json --keys revoked.json", { status: 1, code: "KEY_COMPROMISED" }],
  ["pass.json --keys pass.json", { status: 1, code: "KEY_LIST_MALFORMED" }],
  ["pass.json --task home", { status: 3, code: "FILE_UNREADABLE" }],
  ["fix.patch --patch absent", { status: 3, code: "FILE_UNREADABLE" }],
  ["pass.json --expect pass", { status: 3, code: "USAGE" }],
  ["pass.json fail.json", { status: 3, code: "USAGE" }],
  ["- --patch -", { status: 3, code: "USAGE" }],
])("verify %s", (words, expected) => {
  expect(verify(words)).toMatchObject(expected);
});

test.each([
  ["-", "pass.json"],
  ["pass.json --patch -", "fix.patch"],
  ["pass.json --keys -", "rotated.json"],
])("verify %s reads %s from standard input", (words, file) => {
  expect(verify(words, readFileSync(at(file)))).toMatchObject({ status: 0, verdict: "PASS" });
});

test.each(["seal.json", "task.yaml", "bug.md", "reference.patch", "repo/.added", "hidden/.added"])(
  "one more byte in the exported %s is another task",
  (path) => {
    rmSync(at("changed"), { recursive: true, force: true });
    cpSync(at("exported"), at("changed"), { recursive: true, verbatimSymlinks: true });
    appendFileSync(at(`changed/${path}`), "\n");
    expect(verify("pass.json --task changed")).toMatchObject({ status: 1, code: "TASK_MISMATCH" });
  },
);
