import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";

/** Runs the script on a copy of a tiny project, after one change to its test file. */
function runSample(change: (tests: string) => string) {
  const project = mkdtempSync(join(tmpdir(), "fixbond-forge-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  cpSync("test/contracts/sample", join(project, "contracts"), { recursive: true });
  cpSync("foundry.toml", join(project, "foundry.toml"));
  symlinkSync(resolve("scripts"), join(project, "scripts"));
  const tests = join(project, "contracts/test/Clamp.t.sol");
  writeFileSync(tests, change(readFileSync(tests, "utf8")));
  const report = join(project, "report.xml");
  const args = ["scripts/test-contracts.mjs", `--project=${project}`, `--junit=${report}`];
  return { ...spawnSync(process.execPath, args, { encoding: "utf8" }), report: readFileSync(report, "utf8") };
}

test("passing tests that reach every branch exit 0, and are counted", () => {
  const { status, report } = runSample((tests) => tests);
  expect(status).toBe(0);
  expect(report).toContain('tests="2" failures="0"');
});

test("a failing test exits 1, and is named and counted", () => {
  const { status, stdout, report } = runSample((tests) => tests.replace("== 9", "== 8"));
  expect(status).toBe(1);
  expect(stdout).toMatch(/\[FAIL.* test_above/);
  expect(report).toContain('tests="2" failures="1"');
});

test("a branch that no test takes exits 1", () => {
  const { status, stderr } = runSample((tests) => tests.replace("clamp(10)", "clamp(9)"));
  expect(status).toBe(1);
  expect(stderr).toContain("contracts/src/Clamp.sol:6: no test reaches this branch");
});

test("finding no test exits 1", () => {
  expect(runSample((tests) => tests.replaceAll("test_", "check_")).status).toBe(1);
});
