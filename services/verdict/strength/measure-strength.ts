import type { Progress } from "../progress.js";
import type { Findings } from "../screening/findings.js";
import { Behaviour } from "./behaviour.js";
import { bugExample } from "./bug-example.js";
import { type Derived, deriveFixes } from "./derive-fixes.js";
import { probe } from "./probe.js";
import type { Study } from "./study.js";
import { type Measured, tally } from "./tally.js";
import { allEnded, hiddenOnly, runTests } from "./test-fix.js";
import { type Attempt, tryFixes, type Yardstick } from "./try-fixes.js";

export interface StrengthRequest {
  readonly seconds: number;
  readonly findings: Findings;
  readonly progress: Progress;
}

/** Derives wrong fixes from the reference of an admitted task, and finds out which of them the tests would pass. */
export async function measureStrength(
  study: Study,
  { seconds, findings, progress }: StrengthRequest,
): Promise<Measured> {
  progress.step("Screening: trying wrong fixes");
  const { signal } = study.workplace;
  const [deadline, end] = [AbortSignal.timeout(seconds * 1000), performance.now() + seconds * 1000];
  const timed = {
    ...study,
    workplace: { ...study.workplace, signal: AbortSignal.any(signal ? [signal, deadline] : [deadline]) },
  };
  let attempts: Attempt[] | undefined;
  try {
    const { fixes, isWhole, ...yardstick } = await prepare(timed);
    if (!isWhole) findings.add("STRENGTH_INCOMPLETE", "Not all wrong fixes could be derived from the reference.");
    attempts = fixes.map((fix) => ({ fix, outcome: { kind: "undecided" } }));
    await tryFixes(timed, attempts, { ...yardstick, millisecondsLeft: () => end - performance.now() }, progress);
  } catch (error) {
    if (signal?.aborted || error !== deadline.reason) throw error;
  }
  if (attempts) await controlCatches(study, attempts);
  return tally(study, attempts, seconds, findings);
}

async function prepare(study: Study): Promise<Derived & Omit<Yardstick, "millisecondsLeft">> {
  const { reference, task, limits } = study;
  const [explored, control] = await allEnded([
    probe(study, reference),
    runTests(study, reference, hiddenOnly(study), limits.seconds),
  ]);
  const scripts = new Set([...study.tests.regression, ...study.tests.inProcess]);
  const asWritten = explored.traces.filter(({ script, variation }) => variation === null && !scripts.has(script));
  const [again, onBase] = await allEnded([
    probe(study, reference, explored.traces.toReversed()),
    probe(study, task.repo, asWritten),
  ]);
  const behaviour = new Behaviour(explored.traces, again.traces);
  const derived = await deriveFixes(study, bugExample(behaviour.differences(onBase.traces)), explored.reached);
  return {
    ...derived,
    behaviour,
    hiddenMilliseconds: control.kind === "passed" ? control.milliseconds : limits.seconds * 1000,
  };
}

/** As with a FAIL, a catch stands only if the reference passes: a test with a clock of its own fails on a busy host. */
async function controlCatches(study: Study, attempts: readonly Attempt[]): Promise<void> {
  const catchers = new Set(attempts.flatMap(({ outcome }) => (outcome.kind === "caught" ? [outcome.by] : [])));
  if (catchers.size === 0) return;
  const used = (ids: readonly string[]): string[] => ids.filter((id) => catchers.has(id));
  const tests = { ...study.tests, regression: used(study.tests.regression), inProcess: used(study.tests.inProcess) };
  if ((await runTests(study, study.reference, tests, study.limits.seconds)).kind === "passed") return;
  for (const attempt of attempts) if (attempt.outcome.kind === "caught") attempt.outcome = { kind: "undecided" };
}
