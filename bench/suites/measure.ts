import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { pytestRunner } from "../../services/verdict/runner/pytest-runner.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { writeWhole } from "../../services/verdict/write-whole.js";
import { percentile } from "../service/report.js";
import { type BlackBox, recordBlackBox } from "./black-box.js";
import { type NativeRun, runNatively } from "./native.js";
import { loadProject } from "./project.js";

const TURNS = 5;
/** No further turn begins after this long. */
const TURNS_MS = 120_000;

export interface Choices {
  readonly home: string;
  readonly sandbox: Sandbox;
  readonly files: readonly string[];
  /** Run only what failed in the project's last run, and count the rest as they were. */
  readonly failed: boolean;
  readonly stopChattyTests: boolean;
  readonly seconds: number;
}

interface Times {
  readonly native: number;
  readonly blackBox: number;
}

export interface Measurement {
  readonly native: number;
  readonly failures: ReadonlyMap<string, string>;
  /** Absent when only the failures ran. */
  readonly milliseconds?: Times;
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
    const blackBox = await recordBlackBox(runner, { ...choices, code: task.repo, wanted: failed, only: failed });
    await blackBox.judge();
    measurement = { native, failures: blackBox.failures };
  } else {
    const first = runNatively(task, environment, files);
    const only = files.length > 0 ? first.passed : undefined;
    const blackBox = await recordBlackBox(runner, { ...choices, code: task.repo, wanted: first.passed, only });
    const milliseconds = await timeInTurns(first, () => runNatively(task, environment, files), blackBox);
    measurement = { native: first.passed.length, failures: blackBox.failures, milliseconds };
  }
  const lastRun: LastRun = { native: measurement.native, failed: [...measurement.failures.keys()] };
  mkdirSync(dirname(memory), { recursive: true });
  writeWhole(memory, JSON.stringify(lastRun), 0o600);
  return measurement;
}

/** The medians of both sides' times for the same tests. */
async function timeInTurns(first: NativeRun, again: () => NativeRun, blackBox: BlackBox): Promise<Times> {
  const ofJudged = ({ milliseconds, seconds }: NativeRun): number =>
    Object.entries(seconds).reduce(
      (rest, [id, spent]) => rest - (blackBox.judged.has(id) ? 0 : 1000 * spent),
      milliseconds,
    );
  const ends = performance.now() + TURNS_MS;
  const [native, judged] = [[ofJudged(first)], [await blackBox.judge()]];
  while (judged.length < TURNS && performance.now() < ends) {
    native.push(ofJudged(again()));
    judged.push(await blackBox.judge());
  }
  return { native: percentile(native, 50), blackBox: percentile(judged, 50) };
}

function recall(path: string): LastRun {
  if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8")) as LastRun;
  throw new Refusal("SUITE_NOT_RUN_YET", "It has no earlier run.", { hint: "Run it once without --failed." });
}
