import type { TestSets } from "../evidence.js";
import { runTrial } from "../judging/run-trial.js";
import { pytestRunner } from "../runner/pytest-runner.js";
import type { Session, SessionResult } from "../runner/test-runner.js";
import type { Tree } from "../tree/tree.js";
import type { Study } from "./study.js";

/** Tests get this much, and this many times what they take on the reference. */
const SHORT_LIMIT = { seconds: 2, times: 5 };

export type Outcome =
  | { readonly kind: "passed"; readonly milliseconds: number }
  /** A test has to pass on the reference afterwards, for this to stand. A time-out has had its control. */
  | { readonly kind: "caught"; readonly by?: string | undefined }
  /** It does not even load, which says nothing of the tests. */
  | { readonly kind: "stillborn" }
  | { readonly kind: "timed-out" | "undecided" };

/** Runs tests as for a patch, up to the first that keeps it from a PASS. */
export async function runTests(study: Study, code: Tree, tests: TestSets, seconds: number): Promise<Outcome> {
  const runner = pytestRunner(study.task, study.workplace);
  const sessions: SessionResult[] = [];
  const run = async (session: Session): Promise<SessionResult> => {
    const result = await runner.run({ ...session, stopAtFailure: true });
    sessions.push(result);
    return result;
  };
  const { evidence, results } = await runTrial(
    { run },
    { ...study, code, tests, limits: { ...study.limits, seconds } },
  );
  if (evidence.ending === "sandbox_fault") return { kind: "undecided" };
  if (evidence.ending === "time_limit") return { kind: "timed-out" };
  const failed = new Set(results.filter(({ outcome, doubted }) => outcome !== "passed" || doubted).map(({ id }) => id));
  if (failed.size === 0 && evidence.ending === "completed")
    return { kind: "passed", milliseconds: evidence.milliseconds };
  if (sessions[0]?.tests.size === 0) return { kind: "stillborn" };
  return { kind: "caught", by: evidence.tests.find(({ id }) => failed.has(id))?.id };
}

export function hiddenOnly({ tests }: Study): TestSets {
  return { hidden: tests.hidden, regression: [], inProcess: [] };
}

/** A fix that hangs must not use up the budget. It is caught if it does so again, beside a reference that has room. */
export async function runBriefly(
  study: Study,
  code: Tree,
  tests: TestSets,
  referenceMilliseconds: number,
): Promise<Outcome> {
  const short = SHORT_LIMIT.seconds + (SHORT_LIMIT.times * referenceMilliseconds) / 1000;
  const seconds = Math.min(short, study.limits.seconds);
  const run = (tree: Tree): Promise<Outcome> => runTests(study, tree, tests, seconds);
  const first = await run(code);
  if (first.kind !== "timed-out") return first;
  const [second, control] = await allEnded([run(code), run(study.reference)]);
  if (second.kind !== "timed-out") return second;
  return { kind: control.kind === "passed" && control.milliseconds * 2 < seconds * 1000 ? "caught" : "undecided" };
}

/** Like `Promise.all`, but no sandbox is left running when one of them throws. */
export async function allEnded<const T extends readonly Promise<unknown>[]>(
  promises: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
