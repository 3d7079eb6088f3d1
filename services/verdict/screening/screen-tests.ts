import type { Limits } from "../../../sandbox/sandbox.js";
import type { RunEvidence, TestSets } from "../evidence.js";
import { trialOf } from "../judging/run-trial.js";
import { type OnTest, sideBySide } from "../runner/side-by-side.js";
import type { Mode, SessionResult } from "../runner/test-runner.js";
import type { Task } from "../task/task.js";
import { addChangedBySupport } from "./changed-by-support.js";
import { checkOnBase, checkOnReference, type Diagnose } from "./check-hidden.js";
import { checkSteady, confirm, type Confirmed, fastest } from "./confirm.js";
import type { Findings } from "./findings.js";
import { checkHeadroom, deriveLimits, firstLimits } from "./limits.js";
import { type Round, runRound, usageOf } from "./rounds.js";
import type { Screened, Screening, ScreeningRuns } from "./screening.js";
import { type FirstLook, sortTests } from "./sort-tests.js";
import { type Rounds, steadyTests } from "./steady-tests.js";
import { mergeDelegations, survey } from "./survey.js";

/** Finds the tests that can decide a task. Returns nothing once `findings` holds an error. */
export async function screenTests(screening: Screening): Promise<(Screened & { runs: ScreeningRuns }) | undefined> {
  const { task, reference, runner, findings } = screening;
  const first = await lookFirst(screening);
  const sorted = sortTests(task, first, findings);
  noteSettings(task, first, findings);
  if (!checkLoaded(first.bridged, findings)) return undefined;

  const roomy = deriveLimits(task.settings.limits, usageOf(first));
  const found = await addChangedBySupport(task, sorted, first.bridged, (mode, only) =>
    survey(runner, { code: task.repo, mode, only, limits: roomy }),
  );
  const diagnose: Diagnose = (tree, only) => {
    const code = tree === "reference" && reference ? reference : task.repo;
    return survey(runner, { code, mode: { kind: "diagnosing" }, only, limits: roomy }, new Set(only));
  };
  if (reference) await checkOnReference(found.hidden, first.bridged, diagnose, findings);
  if (findings.hasError) return undefined;

  const rounds = await repeat(screening, first, found, roomy);
  const steady = steadyTests(task, found, rounds, findings);
  if (steady.hidden.length === 0) findings.add("NO_HIDDEN_TESTS", "hidden/ holds no new or changed test that runs.");
  if (findings.hasError) return undefined;

  const recordings = reference ? rounds.reference : rounds.base;
  const delegations = mergeDelegations(recordings.map(({ bridged }) => bridged.delegations));
  const judgeBase = (only: readonly string[]): Promise<SessionResult> =>
    survey(runner, { code: task.repo, mode: { kind: "judging", delegations }, only, limits: roomy }, new Set(only));
  screening.progress.step("Screening: judging the base and the reference as if they were patches");
  const [confirmed] = await sideBySide<Confirmed | undefined>(
    [
      (onTest) => confirm(screening, { tests: steady, limits: roomy, delegations }, onTest),
      async () => void (await checkOnBase(steady.hidden, rounds, { diagnose, judgeBase }, findings)),
    ],
    screening.progress,
  );
  if (confirmed === undefined || findings.hasError) return undefined;

  const { tests, round } = confirmed;
  const usage = await fastest(screening, [...recordings.slice(1), round], { tests, limits: roomy, delegations });
  const limits = deriveLimits(task.settings.limits, usage);
  checkHeadroom(limits, usage, findings);
  if (reference) checkSteady(tests.hidden, [...recordings, round], findings);
  if (findings.hasError) return undefined;

  noteSets(tests, findings);
  const runsOf = (all: readonly Round[]): RunEvidence[] =>
    all.map(({ bridged, alone }) => trialOf(tests, bridged, alone).evidence);
  const runs = { base: runsOf(rounds.base), reference: reference ? runsOf([...recordings, round]) : [] };
  return { tests, limits, delegations, runs };
}

async function lookFirst({ task, reference, runner, progress }: Screening): Promise<FirstLook> {
  progress.step(`Screening: running every test on the ${reference ? "reference" : "base"}`);
  const everything = (mode: Mode) => (onTest: OnTest) =>
    survey(runner, { code: reference ?? task.repo, mode, limits: firstLimits(task.settings.limits), onTest });
  const jobs = [everything({ kind: "recording", stopChattyTests: true }), everything({ kind: "in-process" })];
  const [bridged, alone] = (await sideBySide(jobs, progress)) as [SessionResult, SessionResult];
  return { bridged, alone };
}

function checkLoaded(bridged: SessionResult, findings: Findings): boolean {
  if (bridged.collected.size > 0 || bridged.unloaded.size > 0) return true;
  if (bridged.ending === "time_limit") findings.add("REFERENCE_TOO_SLOW", "The tests did not even load in time.");
  else if (bridged.message) findings.add("TESTS_DO_NOT_LOAD", bridged.message);
  else findings.add("NO_HIDDEN_TESTS", "pytest finds no test at all.");
  return false;
}

/** The first look and the confirmation are runs too. These are of the chosen tests alone, as a candidate's will be. */
async function repeat(screening: Screening, first: FirstLook, tests: TestSets, limits: Limits): Promise<Rounds> {
  const { task, reference, runner, progress } = screening;
  const { runs } = task.settings;
  const more = Math.max(1, runs - (reference ? 2 : 1));
  const trees = reference ? [...times(more, reference), ...times(runs, task.repo)] : times(more, task.repo);
  progress.step(`Screening: repeating the tests on the base${reference ? " and the reference" : ""}`);
  const jobs = trees.map((code) => (onTest: OnTest) => runRound(runner, { code, tests, limits }, onTest));
  const rounds = await sideBySide(jobs, progress);
  const proofs = [first, ...rounds.slice(0, more)];
  return reference ? { reference: proofs, base: rounds.slice(more) } : { reference: [], base: proofs };
}

function noteSettings({ settings }: Task, { bridged, alone }: FirstLook, findings: Findings): void {
  const used = [...bridged.usedExclusions, ...alone.usedExclusions];
  for (const name of settings.exclude.filter((one) => !used.includes(one))) {
    findings.add("EXCLUSION_UNUSED", `No test is named ${name}.`, "task.yaml");
  }
  if (bridged.droppedOptions.length > 0) {
    findings.add("PYTEST_OPTIONS_DROPPED", `pytest runs without ${bridged.droppedOptions.join(" ")}.`);
  }
}

function noteSets({ regression, inProcess }: TestSets, findings: Findings): void {
  if (regression.length + inProcess.length === 0) {
    findings.add("NO_REGRESSION_TESTS", "None of the repo's own tests passes steadily.");
  }
  if (inProcess.length > 0) {
    const listed = `${inProcess.slice(0, 5).join("\n")}${inProcess.length > 5 ? "\n…" : ""}`;
    findings.add("REPO_TESTS_IN_PROCESS", `${inProcess.length} of the repo's tests cannot run black-box:\n${listed}`);
  }
}

function times<T>(count: number, value: T): T[] {
  return Array<T>(count).fill(value);
}
