import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { pytestRunner } from "../../services/verdict/runner/pytest-runner.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { writeWhole } from "../../services/verdict/write-whole.js";
import { runBlackBox } from "./black-box.js";
import { runNatively } from "./native.js";
import { loadProject } from "./project.js";

export interface Choices {
  readonly home: string;
  readonly sandbox: Sandbox;
  readonly files: readonly string[];
  /** Run only what failed in the project's last run, and count the rest as they were. */
  readonly failed: boolean;
  readonly stopChattyTests: boolean;
  readonly seconds: number;
}

export interface Measurement {
  readonly native: number;
  readonly failures: ReadonlyMap<string, string>;
  /** Absent when only the failures ran. */
  readonly milliseconds?: { readonly native: number; readonly blackBox: number };
}

interface LastRun {
  readonly native: number;
  readonly failed: readonly string[];
}

export async function measure(folder: string, choices: Choices): Promise<Measurement> {
  const { home, sandbox, files } = choices;
  const task = loadProject(folder);
  const environment = await buildEnvironment({ home, lock: await resolveEnvironment({ home, ...task.settings }) });
  const runner = pytestRunner(task, { sandbox, environment });
  const memory = join(home, "suites", `${sha256(JSON.stringify([resolve(folder), files]))}.json`);

  let measurement: Measurement;
  if (choices.failed) {
    const { native, failed } = recall(memory);
    if (failed.length === 0) return { native, failures: new Map() };
    const { failures } = await runBlackBox(runner, { ...choices, code: task.repo, wanted: failed, only: failed });
    measurement = { native, failures };
  } else {
    const { passed, milliseconds, seconds } = runNatively(task, environment, files);
    const only = files.length > 0 ? passed : undefined;
    const run = await runBlackBox(runner, { ...choices, code: task.repo, wanted: passed, only });
    // Both times are of the same tests.
    const notJudged = Object.entries(seconds).reduce((sum, [id, spent]) => sum + (run.judged.has(id) ? 0 : spent), 0);
    const times = { native: milliseconds - 1000 * notJudged, blackBox: run.milliseconds };
    measurement = { native: passed.length, failures: run.failures, milliseconds: times };
  }
  const lastRun: LastRun = { native: measurement.native, failed: [...measurement.failures.keys()] };
  mkdirSync(dirname(memory), { recursive: true });
  writeWhole(memory, JSON.stringify(lastRun), 0o600);
  return measurement;
}

function recall(path: string): LastRun {
  if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8")) as LastRun;
  throw new Refusal("SUITE_NOT_RUN_YET", "It has no earlier run.", { hint: "Run it once without --failed." });
}
