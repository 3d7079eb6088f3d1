// Runs vitest, pytest and forge, and closes with their joint count. Arguments go to vitest, which then runs alone.
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root, run } from "./run.mjs";

const filters = process.argv.slice(2);
const pythonFolders = ["test/bridge", "test/fuzz", "verifier-py/tests"].filter((folder) =>
  existsSync(join(root, folder)),
);
const runners = [
  (report) => [
    "node_modules/.bin/vitest",
    "run",
    "--reporter=default",
    "--reporter=junit",
    `--outputFile.junit=${report}`,
    ...filters,
  ],
  ...(filters.length > 0 ? [] : pythonFolders).map((folder) => (report) => [
    ".venv/bin/python",
    "-m",
    "pytest",
    "-q",
    `--junitxml=${report}`,
    folder,
  ]),
  ...(filters.length > 0 ? [] : [(report) => [process.execPath, "scripts/test-contracts.mjs", `--junit=${report}`]]),
];

const reports = mkdtempSync(join(tmpdir(), "fixbond-reports-"));
const total = { passed: 0, failed: 0, skipped: 0 };
for (const [index, command] of runners.entries()) {
  const report = join(reports, `${index}.xml`);
  const succeeded = run(command(report));
  const suites = existsSync(report) ? (readFileSync(report, "utf8").match(/<testsuite [^>]*>/g) ?? []) : [];
  const count = (name) =>
    suites.reduce((sum, tag) => sum + Number(new RegExp(` ${name}="(\\d+)"`).exec(tag)?.[1] ?? 0), 0);
  const failed = count("failures") + count("errors");
  total.passed += count("tests") - failed - count("skipped");
  total.skipped += count("skipped");
  // A runner that fails outside any test still counts as a failure.
  total.failed += Math.max(failed, succeeded ? 0 : 1);
}
rmSync(reports, { recursive: true });

console.log(`${total.passed} passed, ${total.failed} failed${total.skipped > 0 ? `, ${total.skipped} skipped` : ""}`);
process.exitCode = total.failed > 0 ? 1 : 0;
