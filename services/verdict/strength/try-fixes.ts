import type { Progress } from "../progress.js";
import { sideBySide } from "../runner/side-by-side.js";
import { SandboxFault } from "../screening/survey.js";
import { type Behaviour, describeDifference, type Difference } from "./behaviour.js";
import type { WrongFix } from "./derive-fixes.js";
import { probe } from "./probe.js";
import type { Study } from "./study.js";
import { hiddenOnly, type Outcome, runBriefly } from "./test-fix.js";
import type { Trace } from "./trace.js";

const DIFFERENCES_CHECKED = 5;
const UNREACHED = "No test notices the error, so none runs this part of the fix.";

/** What is known of one wrong fix so far. */
export interface Attempt {
  readonly fix: WrongFix;
  /** "passed" only once it has passed every test. */
  outcome: Outcome | { readonly kind: "needless" };
  evidence?: string | undefined;
}

export interface Yardstick {
  readonly behaviour: Behaviour;
  /** What the hidden tests take on the reference. */
  readonly hiddenMilliseconds: number;
  readonly millisecondsLeft: () => number;
}

/** Fills in each attempt as it goes, so that what was learned stands when the budget runs out. */
export async function tryFixes(
  study: Study,
  attempts: readonly Attempt[],
  { behaviour, hiddenMilliseconds, millisecondsLeft }: Yardstick,
  progress: Progress,
): Promise<void> {
  /** Those that passed the hidden tests, and for which the far longer run of all tests can wait. */
  const waiting: Attempt[] = [];
  const refactorings = new Set<string | null>();

  async function begin(attempt: Attempt): Promise<void> {
    const { kind, tree, hunk } = attempt.fix;
    if (kind === "mutation" && refactorings.has(hunk)) return void (attempt.outcome = { kind: "needless" });
    const outcome = await runBriefly(study, tree, hiddenOnly(study), hiddenMilliseconds);
    if (outcome.kind !== "passed") return void (attempt.outcome = outcome);
    attempt.evidence = kind === "unreached" ? UNREACHED : await findEvidence(study, attempt.fix, behaviour);
    if (kind === "hunk" && !attempt.evidence) refactorings.add(hunk);
    if (attempt.evidence && study.referenceMilliseconds < millisecondsLeft()) await finish(attempt);
    else waiting.push(attempt);
  }

  async function finish(attempt: Attempt): Promise<void> {
    attempt.outcome = await runBriefly(study, attempt.fix.tree, study.tests, study.referenceMilliseconds);
  }

  let done = 0;
  const inTurn = (some: readonly Attempt[], step: (attempt: Attempt) => Promise<void>): Promise<unknown> =>
    sideBySide(
      some.map((attempt) => async () => {
        await step(attempt).catch((error: unknown) => {
          if (!(error instanceof SandboxFault)) throw error;
        });
        progress.count(++done, attempts.length + waiting.length);
      }),
      progress,
    );
  // A hunk that can be left out with no effect is a refactoring, and slips in it are not about the bug.
  await inTurn(
    attempts.filter(({ fix }) => fix.kind !== "mutation"),
    begin,
  );
  await inTurn(
    attempts.filter(({ fix }) => fix.kind === "mutation"),
    begin,
  );
  await inTurn(
    waiting.toSorted((a, b) => Number(!a.evidence) - Number(!b.evidence)),
    finish,
  );
}

/** A difference must show again in a new process, since a test that reads the clock sees a busy host too. */
async function findEvidence(study: Study, { tree }: WrongFix, behaviour: Behaviour): Promise<string | undefined> {
  const look = async (traces: readonly Trace[]): Promise<Difference[]> =>
    traces.length === 0 ? [] : behaviour.differences((await probe(study, tree, traces)).traces);
  const first = (await look(behaviour.traces)).slice(0, DIFFERENCES_CHECKED);
  const again = (await look(first.map(({ trace }) => trace))).map(describeDifference);
  return first.map(describeDifference).find((words) => again.includes(words));
}
