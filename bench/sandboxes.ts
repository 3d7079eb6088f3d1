// `npm run bench:sandboxes`: the time of one verdict on each back end. Arguments name some of them.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { openSandbox } from "../sandbox/open-sandbox.js";
import { packageRoot } from "../sandbox/package-root.js";
import type { SandboxName } from "../sandbox/sandbox.js";
import { millisecondsOf, percentile, report } from "./service/report.js";

const ALL: readonly SandboxName[] = ["bubblewrap", "container", "microvm"];
const ROUNDS = 3;
const EXAMPLE = join(packageRoot, "examples/billsplit");
const PATCH = join(packageRoot, "examples/patches/right-rewritten.patch");

/** The whole command, as a user runs it. It rejects unless the verdict is PASS. */
function check(sandbox: SandboxName, home: string): Promise<number> {
  const args = [join(packageRoot, "dist/cli.js"), "check", "task", PATCH, "--json", "--sandbox", sandbox];
  const options = { cwd: home, env: { ...process.env, FIXBOND_HOME: home, FIXBOND_STRENGTH_SECONDS: "0" } };
  return millisecondsOf(() => promisify(execFile)(process.execPath, args, options));
}

const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;

const asked = process.argv.slice(2);
const names = ALL.filter((name) => asked.length === 0 || asked.includes(name));
if (names.length < asked.length) throw new Error(`The back ends are ${ALL.join(", ")}.`);
const home = mkdtempSync(join(tmpdir(), "fixbond-bench-"));
try {
  cpSync(EXAMPLE, join(home, "task"), { recursive: true });
  // The default settings: a busy host could reach the example's own time limit.
  writeFileSync(join(home, "task/task.yaml"), "title: Splitting a bill\n");
  console.log(`${cpus().length} × ${cpus()[0]?.model}; a right patch for examples/billsplit`);
  console.log("The first verdict, which screens the task and builds what no back end above it has built");
  for (const name of names) {
    const time = await check(name, home);
    const { version, accelerator, runtime } = (await openSandbox(name, home)).description;
    report(name, [seconds(time), version, accelerator ?? runtime].filter(Boolean).join(", "));
  }

  // In turns, so that a change in the host's load falls on all alike.
  const times = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, taken] of times) taken.push(await check(name, home));
  }
  const medians = [...times].map(([name, taken]) => [name, percentile(taken, 50)] as const);
  console.log(`A later verdict, median of ${ROUNDS}`);
  for (const [name, time] of medians)
    report(name, `${seconds(time)}, ${(time / (medians[0]?.[1] ?? NaN)).toFixed(1)}×`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
