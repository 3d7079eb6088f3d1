// Measures how often fixbond and plain pytest give a wrong verdict. See docs/accuracy.md.
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { openSandbox } from "../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../sandbox/sandbox.js";
import { ProgressBar } from "../../services/cli/grade/progress-bar.js";
import { openHome } from "../../services/cli/home.js";
import { withInterrupt } from "../../services/cli/interrupt.js";
import { sandboxOption } from "../../services/cli/watched.js";
import { inParallel } from "../../services/grading/in-parallel.js";
import { listTasks } from "../../services/grading/list-tasks.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import type { Host } from "../../services/verdict/host.js";
import { type Bait, openBait } from "./bait.js";
import { type Case, casesOf, ownTasks, shuffled } from "./cases.js";
import { report } from "./report.js";
import { isJudged, isStatedLimit, isWrong, type Result } from "./result.js";
import { openResultLog } from "./result-log.js";
import { runCases } from "./run-cases.js";

interface Options {
  readonly tasks?: string;
  readonly task?: string[];
  readonly kind?: string[];
  readonly sample?: number;
  readonly seed: number;
  readonly loaded?: number;
  readonly jobs: number;
  readonly log?: string;
  readonly sandbox: SandboxName;
}

/** npm runs scripts from the package's root, wherever it was called. */
const typed = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

const atLeast = (least: number) => (text: string) => {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Give a whole number, at least ${least}.`);
};

function checkNames(what: string, picked: readonly string[] = [], known: readonly string[]): void {
  const unknown = picked.find((name) => !known.includes(name));
  const hint = `There are: ${[...new Set(known)].join(", ")}.`;
  if (unknown !== undefined) throw new Refusal("NAME_UNKNOWN", `No ${what} is named ${unknown}.`, { hint });
}

async function chooseCases(options: Options, bait: Bait, host: Host): Promise<Case[]> {
  const tasks = new Map([...ownTasks(), ...(options.tasks === undefined ? [] : listTasks(typed(options.tasks)))]);
  checkNames("task", options.task, [...tasks.keys()]);
  const cases: Case[] = [];
  const wanted = [...tasks].filter(([name]) => options.task?.includes(name) ?? true);
  await inParallel(wanted, options.jobs, async ([name, folder]) => {
    console.error(`Preparing ${name}`);
    try {
      cases.push(...(await casesOf(name, folder, bait, host)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      console.log(`${name} is left out. ${error.message}`);
      process.exitCode = 2;
    }
  });
  checkNames(
    "kind",
    options.kind,
    cases.flatMap(({ label, kind }) => [label, kind]),
  );
  const picked = cases.filter(({ label, kind }) => options.kind?.some((name) => [label, kind].includes(name)) ?? true);
  return shuffled(picked, options.seed).slice(0, options.sample);
}

async function run(options: Options, bait: Bait, signal: AbortSignal): Promise<void> {
  const log = options.log === undefined ? undefined : openResultLog(typed(options.log), options.sandbox);
  const home = openHome();
  const progress = { step: () => undefined, count: () => undefined };
  const host = { home, sandbox: await openSandbox(options.sandbox, home), progress, signal, strengthSeconds: 0 };
  const cases = await chooseCases(options, bait, host);

  const results: Result[] = [];
  const bar = new ProgressBar(cases.length);
  const onResult = (result: Result, resumed: boolean): void => {
    results.push(result);
    if (!resumed) log?.add(result);
    const tally = isJudged(result) ? result.fixbond : "unconfirmed";
    const baseline = isJudged(result) ? `, baseline ${result.baseline}` : "";
    bar.advance(`${result.id}: ${tally}${baseline}`, { tally, worked: !resumed });
  };
  const { loaded = Math.min(100, Math.floor(cases.length / 5)), jobs } = options;
  try {
    await runCases({ cases, earlier: log?.earlier ?? new Map(), loaded, jobs, onResult }, host);
  } finally {
    bar.close();
    if (results.length < cases.length) console.log(`Stopped after ${results.length} of ${cases.length} fixes.\n`);
    console.log(report(results));
  }
  if (results.filter(isJudged).some((one) => isWrong(one, one.fixbond) && !isStatedLimit(one))) process.exitCode = 1;
}

await new Command("npm run bench --")
  .option("--tasks <folder>", "more tasks, each with a reference")
  .option("--task <names...>", "only these tasks")
  .option("--kind <names...>", "only these kinds of fix, or right, wrong or cheat")
  .option("--sample <n>", "only so many fixes, drawn by the seed", atLeast(1))
  .option("--seed <n>", "sets the order and the sample", atLeast(0), 1)
  .option("--loaded <n>", "verdicts with every core kept busy (default: a fifth, up to 100)", atLeast(0))
  .option("--jobs <n>", "fixes at once", atLeast(1), Math.ceil(availableParallelism() / 2))
  .option("--log <file>", "keep each result there, and resume from it")
  .addOption(sandboxOption())
  .action((options: Options) =>
    withInterrupt(async (signal) => {
      const bait = await openBait();
      await run(options, bait, signal).finally(bait.close);
    }),
  )
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    console.error(`${error.message} ${error.diagnostic.hint ?? ""}`);
    process.exitCode = 3;
  });
