import { type Counts, countEvidence } from "../../verdict/counts.js";
import type { Decision } from "../../verdict/decide.js";
import type { Diagnostic } from "../../verdict/diagnostic.js";
import type { Evidence } from "../../verdict/evidence.js";
import type { Failure } from "../../verdict/judging/failures.js";
import { diagnosticLines } from "../output.js";
import { counted } from "./describe-seal.js";

const SHOWN_IN_FULL = 3;
const SHOWN_BY_NAME = 10;
const MESSAGE_LINES = 20;

export interface CheckReport {
  readonly summary: string;
  readonly counts: Counts;
  readonly receipt: { readonly path: string };
  readonly failures: readonly Failure[];
  readonly setAside: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The verdict in one line. */
export function summaryOf({ verdict, reason }: Decision, evidence: Evidence): string {
  const { hidden, regression, inProcess, runs } = countEvidence(evidence);
  const own = { total: regression.total + inProcess.total, passed: regression.passed + inProcess.passed };
  const all = `${counted(hidden.total, "hidden test")} and ${counted(own.total, "regression test")}`;
  const words: Record<Decision["reason"], string> = {
    ALL_TESTS_PASSED: `${all} passed in ${runs === 1 ? "one run" : `all ${runs} runs`}`,
    BUG_NOT_FIXED: `bug not fixed, ${hidden.total - hidden.passed} of ${counted(hidden.total, "hidden test")}`,
    REGRESSION: `broke what worked, ${own.total - own.passed} of ${counted(own.total, "regression test")}`,
    CRASHED: "the patched code crashed in every run",
    TIME_LIMIT: `over the time limit of ${evidence.limitMilliseconds / 1000} s in every run`,
    MEMORY_LIMIT: "over the memory limit in every run",
    TASK_NOT_ADMITTED: "the task failed screening, so it cannot judge any patch",
    BASE_UNSTABLE: "the hidden tests do not fail steadily on the unfixed code",
    SANDBOX_FAULT: "the sandbox broke, through no fault of the patch",
    CONTROL_FAILED: "the control run failed too, so the host is busy or the task is stale",
    CANDIDATE_UNSTABLE: "the patch does not behave the same in every run",
    COMPARISON_UNTRUSTED: "a result rests on the patch's own word, which the judge cannot check",
    TASK_UNPROVEN: `${all} passed, but the task has no reference, so a person must look`,
    BELIEF_NOT_FACT: "what screening found of the task's tests no longer stands",
  };
  return `${verdict}: ${words[reason]}`;
}

export function describeCheck({ summary, counts, receipt, failures, setAside, diagnostics }: CheckReport): string[] {
  const { delegatedComparisons, inProcess } = counts;
  const notes = [
    ...diagnostics.filter(({ code }) => code !== "REPO_TESTS_IN_PROCESS").flatMap(diagnosticLines),
    ...(setAside.length > 0 ? [`Set aside, because tests come from the task: ${listed(setAside)}`] : []),
    ...(delegatedComparisons > 0
      ? [`The patched code decided ${counted(delegatedComparisons, "comparison")} itself.`]
      : []),
    ...(inProcess.total > 0 ? [`${counted(inProcess.total, "regression test")} could not run black-box.`] : []),
  ];
  const sections = [[summary], ...describeFailures(failures, counts.runs), notes, [`Receipt: ${receipt.path}`]];
  return sections.filter((lines) => lines.length > 0).flatMap((lines, at) => (at === 0 ? lines : ["", ...lines]));
}

export function describeFailures(failures: readonly Failure[], runs: number): string[][] {
  // When a module does not import, every test has the same story.
  const distinct = failures.filter(
    (failure, at) => at < SHOWN_BY_NAME && failures.findIndex(({ message }) => message === failure.message) === at,
  );
  const inFull = distinct.slice(0, SHOWN_IN_FULL);
  const others = failures.filter((failure) => !inFull.includes(failure));
  const more = others.length > SHOWN_BY_NAME ? [`  and ${others.length - SHOWN_BY_NAME} more, which --json lists`] : [];
  return [
    ...inFull.map((failure) => [heading(failure, runs), ...indented(failure.message)]),
    [...others.slice(0, SHOWN_BY_NAME).map((failure) => heading(failure, runs)), ...more],
  ];
}

function heading({ test, set, of, runs }: Failure, allRuns: number): string {
  const kind = set === "hidden" ? "hidden" : "regression";
  const when = of === "control" ? " (in the control)" : runs < allRuns ? ` (in ${runs} of ${allRuns} runs)` : "";
  return `✗ ${test === null ? "the run ended early" : `${kind} test ${test}`}${when}`;
}

function indented(message: string): string[] {
  return message
    .split("\n")
    .slice(-MESSAGE_LINES)
    .map((line) => `    ${line}`.trimEnd());
}

export function listed(paths: readonly string[]): string {
  const more = paths.length > SHOWN_BY_NAME ? `, and ${paths.length - SHOWN_BY_NAME} more` : "";
  return paths.slice(0, SHOWN_BY_NAME).join(", ") + more;
}
