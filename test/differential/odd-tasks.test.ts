// Folders and seals that no export writes, and that the vectors cannot all carry in git.
import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { agreedResult } from "./both-commands.js";
import { canonical, sha256 } from "./issuer.js";
import { trialOf } from "./trial.js";

const VECTORS = join(packageRoot, "vectors");
const SEAL = fs.readFileSync(join(VECTORS, "tasks/exported/seal.json"), "utf8");
const { envelope } = JSON.parse(fs.readFileSync(join(VECTORS, "receipts/reason-all-tests-passed.json"), "utf8"));

let folder: string;
const at = (path: string) => join(folder, "task", path);

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), "fixbond-odd-task-"));
  fs.cpSync(join(VECTORS, "tasks/exported"), at("."), { recursive: true, verbatimSymlinks: true });
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

/** Writes the seal, signs a receipt that names it, and gives the code on which both commands agree. */
function codeFor(seal: string | Buffer, environment?: string) {
  fs.writeFileSync(at("seal.json"), seal);
  const statement = JSON.parse(Buffer.from(envelope.payload, "base64").toString());
  statement.predicate.task.digest = sha256(seal);
  if (environment) statement.predicate.environment = sha256(environment);
  const { receipt, root } = trialOf(canonical(statement));
  return agreedResult(["-", "--root", root, "--task", "task"], folder, receipt).code ?? "valid";
}

function replace(path: string, make: (path: string, moved: string) => void) {
  fs.renameSync(at(path), at("moved"));
  make(at(path), at("moved"));
}

const link = (path: string, moved: string) => fs.symlinkSync(moved, path);
const dangle = (path: string) => fs.symlinkSync("nowhere", path);
const pipe = (path: string) => void execFileSync("mkfifo", [path]);
const addFix = (name: string) => fs.cpSync(at("reference.patch"), at(`${name}/a.patch`));
const notUtf8 = () => Buffer.concat([Buffer.from(at("repo/")), Buffer.of(0xff)]);

test.each<[string, () => void, string]>([
  ["an empty folder in a tree", () => fs.mkdirSync(at("repo/empty")), "valid"],
  ["a file that only others may execute", () => fs.chmodSync(at("repo/value.txt"), 0o655), "valid"],
  ["a link in the place of bug.md", () => replace("bug.md", link), "valid"],
  ["a link in the place of repo/", () => replace("repo", link), "valid"],
  ["a dangling link in the place of hidden/", () => replace("hidden", dangle), "FILE_UNREADABLE"],
  ["a dangling link in the place of reference.patch", () => replace("reference.patch", dangle), "FILE_UNREADABLE"],
  ["a file in the place of repo/", () => replace("repo", (path) => fs.writeFileSync(path, "")), "FILE_UNREADABLE"],
  [
    "a folder in the place of reference.patch",
    () => replace("reference.patch", (path) => fs.mkdirSync(path)),
    "FILE_UNREADABLE",
  ],
  ["a named pipe in the place of bug.md", () => replace("bug.md", pipe), "FILE_UNREADABLE"],
  ["an empty wrong/", () => fs.mkdirSync(at("wrong")), "valid"],
  ["an alternative that was not sealed", () => addFix("alternatives"), "TASK_MISMATCH"],
  ["a file in the place of wrong/", () => fs.writeFileSync(at("wrong"), ""), "FILE_UNREADABLE"],
  ["a named pipe in a tree", () => pipe(at("repo/pipe")), "FILE_UNREADABLE"],
  ["a name that is not UTF-8", () => fs.writeFileSync(notUtf8(), ""), "FILE_UNREADABLE"],
  ["a link whose target is not UTF-8", () => fs.symlinkSync(notUtf8(), at("repo/odd")), "TASK_MISMATCH"],
])("a task with %s", (_name, change, code) => {
  change();
  expect(codeFor(SEAL)).toBe(code);
});

test.each<[string, (digest: string) => unknown, boolean, string]>([
  ["as sealed", (digest) => digest, true, "valid"],
  ["missing", (digest) => digest, false, "TASK_MISMATCH"],
  ["sealed as null", () => null, false, "TASK_MISMATCH"],
])("a task whose wrong/ is %s", (_name, claim, present, code) => {
  const seal = JSON.parse(SEAL);
  const tree = sha256(`file ${sha256(fs.readFileSync(at("reference.patch")))} a.patch\0`);
  seal.files.wrong = claim(createHmac("sha256", Buffer.from(seal.salt, "hex")).update(`wrong\0${tree}`).digest("hex"));
  if (present) addFix("wrong");
  expect(codeFor(JSON.stringify(seal))).toBe(code);
});

const withMember = (member: string) => `{${member},${SEAL.slice(1)}`;
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);

test.each<[string, string | Buffer, string]>([
  ["pretty-printed", JSON.stringify(JSON.parse(SEAL), null, 2), "valid"],
  ["over 1 MiB", withMember(`"a":"${"x".repeat(2 ** 20)}"`), "valid"],
  ["over 32 levels deep", withMember(`"a":${nested(100)}`), "valid"],
  ["given a fraction", withMember('"a":0.5'), "valid"],
  ["given a repeated name", withMember('"salt":0'), "valid"],
  ["given a byte order mark", `\ufeff${SEAL}`, "TASK_MISMATCH"],
  ["in Latin-1", Buffer.from(withMember('"é":0'), "latin1"), "TASK_MISMATCH"],
  ["given NaN", withMember('"a":NaN'), "TASK_MISMATCH"],
  ["without its salt", SEAL.replace('"salt"', '"pepper"'), "TASK_MISMATCH"],
])("a signed seal that is %s", (_name, seal, code) => {
  expect(codeFor(seal)).toBe(code);
});

test.each([
  ["{}", "valid"],
  ['{"a":[0.5,1e+21,1e-7]}', "valid"],
  ['{"a":"\\ud800"}', "TASK_MISMATCH"],
  ['{"a":1e999}', "TASK_MISMATCH"],
  ["[]", "TASK_MISMATCH"],
])("a signed seal whose environment is %s", (environment, code) => {
  const seal = JSON.stringify({ ...JSON.parse(SEAL), environment: "HERE" }).replace('"HERE"', environment);
  expect(codeFor(seal, environment)).toBe(code);
});
