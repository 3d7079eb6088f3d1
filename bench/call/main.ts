// `npm run bench:call`: a test's calls through the real sandboxes, beside a bare round trip on a Unix socket between
// the same two processes.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { openSandbox } from "../../sandbox/open-sandbox.js";
import type { RunRequest, RunResult } from "../../sandbox/sandbox.js";
import { pytestRunner } from "../../services/verdict/runner/pytest-runner.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { report } from "../service/report.js";

const TARGET = 2.5;
const SMALL_CALL = "add(1, 2)";

const medians = z.object({ bare: z.number() }).catchall(z.number());
const timesSchema = z.object({ free: medians, together: medians });

async function measure(home: string): Promise<z.infer<typeof timesSchema>> {
  const task = loadTask(join(import.meta.dirname, "task"));
  const lock = await resolveEnvironment({ home, ...task.settings });
  const environment = await buildEnvironment({ home, lock });
  const sandbox = await openSandbox("bubblewrap", home);
  let printed = "";
  async function run(request: RunRequest): Promise<RunResult> {
    const result = await sandbox.run(request);
    printed = result.output.judge;
    return result;
  }
  const { tests, message } = await pytestRunner(task, {
    sandbox: { description: sandbox.description, run },
    environment,
  }).run({ code: task.repo, mode: { kind: "judging", delegations: {} }, limits: { seconds: 100, memoryMb: 1024 } });
  const line = /^times (.*)$/m.exec(printed)?.[1];
  if (line === undefined) throw new Error(`The test gave no times. ${[...tests.values()][0]?.message ?? message}`);
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Python ${lock.python}`);
  return timesSchema.parse(JSON.parse(line));
}

function show(title: string, { bare, ...calls }: z.infer<typeof medians>, hasTarget: boolean): void {
  console.log(title);
  report("Bare round trip", `${bare.toFixed(1)} µs`);
  for (const [call, time] of Object.entries(calls)) {
    const goal = hasTarget && call === SMALL_CALL ? { target: `${TARGET}×`, met: time <= bare * TARGET } : undefined;
    report(call, `${time.toFixed(1)} µs, ${(time / bare).toFixed(2)}×`, goal);
  }
}

const given = process.env.FIXBOND_HOME;
const home = given ?? mkdtempSync(join(tmpdir(), "fixbond-bench-"));
try {
  const { free, together } = await measure(home);
  show("Medians, with the processes where the kernel puts them, as in any run", free, true);
  show("With both kept to one core, where no time goes on waking another", together, false);
} finally {
  if (given === undefined) rmSync(home, { recursive: true, force: true });
}
