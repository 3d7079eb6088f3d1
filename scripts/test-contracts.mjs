// Runs the forge tests, and then requires that they reach every line and branch of contracts/src.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { coverage } from "./contracts/coverage.mjs";
import { forge } from "./contracts/forge.mjs";
import { root } from "./run.mjs";

const { project, junit } = parseArgs({
  options: { project: { type: "string", default: root }, junit: { type: "string" } },
}).values;

const { succeeded, output } = forge(project, ["test"]);
console.log(output.replaceAll(/^(\[PASS\].*)?\n/gm, "").trimEnd());
const summary = /^Ran \d+ test suites? .*: (\d+) tests? passed, (\d+) failed, (\d+) skipped/m.exec(output);
const [passed, failed, skipped] = summary?.slice(1).map(Number) ?? [0, 0, 0];
if (junit) {
  writeFileSync(junit, `<testsuite tests="${passed + failed + skipped}" failures="${failed}" skipped="${skipped}"/>`);
}

// forge also exits 0 when it finds no test.
if (!succeeded || passed === 0) {
  console.error("error: the contract's tests did not pass.");
  process.exitCode = 1;
} else {
  const { branches, gaps } = coverage(project);
  for (const gap of gaps) console.error(`error: ${gap}`);
  if (gaps.length > 0) process.exitCode = 1;
  else console.log(`The tests reach every line and all ${branches} branches of contracts/src.`);
}
