import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { caseNamed, readVector, vectorPath } from "./load-vectors.js";
import { workspace } from "./workspace.js";

function commandLine(name: string): string[] {
  const { receipt, root, keys, patch, task, expect: verdict } = caseNamed(name);
  const files = Object.entries({ keys, patch, task }).flatMap(([option, path]) =>
    path ? [`--${option}`, vectorPath(path)] : [],
  );
  return ["verify", vectorPath(receipt), "--root", root, ...files, ...(verdict ? ["--expect", verdict] : [])];
}

test.each([
  "bound-all",
  "reason-bug-not-fixed",
  "bound-expect-pass",
  "bound-patch-empty",
  "bound-task-other-hidden",
  "keys-compromised-since",
  "json-empty",
])("--json and the exit status follow the vector %s", (name) => {
  const { result } = caseNamed(name);
  const { status, stdout } = workspace().fixbond([...commandLine(name), "--json"]);
  expect(JSON.parse(stdout)).toMatchObject(result);
  expect(status).toBe(result.valid ? 0 : 1);
});

test("it reads the receipt from standard input and the root from a file, and makes no data folder", () => {
  const { fixbond, save, home } = workspace();
  const { receipt, root } = caseNamed("bound-all");
  const rootFile = save("root.pub", Buffer.from(`\ufeff${root}\r\n`, "utf16le"));
  const { status, stdout } = fixbond(["verify", "-", "--root", rootFile], readVector(receipt));
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Authentic: PASS.*2 of 2 hidden, 6 of 6 regression.*known up to 2025-01-01/s);
  expect(stdout).not.toContain("DEVELOPMENT");
  expect(existsSync(home)).toBe(false);
});

test.each(["list-development", "list-development-empty"])("development keys are labelled in words: %s", (name) => {
  expect(workspace().fixbond(commandLine(name)).stdout).toMatch(/^DEVELOPMENT KEYS/m);
});

test("an endless file is refused", () => {
  const { status, stdout } = workspace().fixbond(["verify", "/dev/zero", "--root", caseNamed("bound-all").root]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("INPUT_TOO_LARGE")]);
});

test.each([
  ["ROOT_INVALID", ["--root", "ed25519:00"]],
  ["FILE_UNREADABLE", ["--patch", "absent.patch"]],
  ["FILE_UNREADABLE", ["--task", "."]],
  ["USAGE", ["--expect", "pass"]],
  ["USAGE", ["--keys", "-", "--patch", "-"]],
])("%s is refused usage, not a judgement of the receipt: %j", (code, args) => {
  const { status, stdout } = workspace().fixbond([...commandLine("saved-crlf"), ...args, "--json"]);
  expect([status, JSON.parse(stdout).diagnostics[0].code]).toEqual([3, code]);
});
