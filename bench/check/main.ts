// Times the built `fixbond check` against plain pytest, and on a task that is ten times larger.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../../sandbox/package-root.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { writeTask } from "../../services/verdict/task/write-task.js";
import { openPlainPytest } from "../plain-pytest.js";
import { millisecondsOf, percentile, report } from "../service/report.js";
import { copiesOf } from "./copies-of.js";
import { peakMemoryOf } from "./peak-memory.js";
import { startCheck } from "./start-check.js";

const EXAMPLE = join(packageRoot, "examples/billsplit");
const ROUNDS = 9;
const COPIES = 10;

const scratch = mkdtempSync(join(tmpdir(), "fixbond-bench-"));
const home = process.env.FIXBOND_HOME ?? join(scratch, "home");
const timeCheck = (task: string): Promise<number> => millisecondsOf(() => startCheck(task, home).passed);

function reportRatio(what: string, [first, second]: readonly [number, number], unit: string, most: number): void {
  const figure = `${Math.round(first)} and ${Math.round(second)} ${unit}: ${(first / second).toFixed(2)} times`;
  report(what, figure, { target: `at most ${most}`, met: first <= most * second });
}

/** The two take turns, so that a change in the machine's speed meets both. */
async function speed(): Promise<void> {
  await timeCheck(EXAMPLE);
  const plain = await openPlainPytest(loadTask(EXAMPLE), home);
  const [checks, plains]: [number[], number[]] = [[], []];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      checks.push(await timeCheck(EXAMPLE));
      plains.push(await plain.time());
    }
  } finally {
    plain.close();
  }
  reportRatio("A check, and three plain pytest runs", [percentile(checks, 50), percentile(plains, 50)], "ms", 1);
}

/** Sampling takes time, so memory has a check of its own. */
async function measure(copies: number): Promise<{ milliseconds: number; megabytes: number }> {
  const task = join(scratch, `copies-${copies}`);
  writeTask(copiesOf(loadTask(EXAMPLE), "billsplit", copies), task);
  await timeCheck(task);
  return { milliseconds: await timeCheck(task), megabytes: await peakMemoryOf(startCheck(task, home)) };
}

async function scale(): Promise<void> {
  const [small, large] = [await measure(COPIES), await measure(COPIES * 10)];
  reportRatio(`Time for ${COPIES * 10} copies, and for ${COPIES}`, [large.milliseconds, small.milliseconds], "ms", 12);
  reportRatio("Their peak memory", [large.megabytes, small.megabytes], "MB", 10);
}

const PARTS = new Map(Object.entries({ speed, scale }));
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : PARTS.keys()) {
    const part = PARTS.get(name);
    if (!part) throw new Error(`The parts are ${[...PARTS.keys()].join(" and ")}, and not ${name}.`);
    console.log(name);
    await part();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
