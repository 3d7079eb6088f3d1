import type { Limits } from "../../../sandbox/sandbox.js";
import type { RunEvidence, TestSets } from "../evidence.js";
import { ran, resultOf } from "../runner/result-of.js";
import type { OnTest } from "../runner/side-by-side.js";
import type { Delegations, SessionResult, TestResult, TestRunner, Variation } from "../runner/test-runner.js";
import type { Tree } from "../tree/tree.js";

export interface TrialRequest {
  readonly code: Tree;
  readonly tests: TestSets;
  readonly limits: Limits;
  readonly delegations: Delegations;
  readonly variation?: Variation;
}

/** One run of all the tests that decide a task. */
export interface Trial {
  readonly evidence: RunEvidence;
  /** Every test, with the words that evidence leaves out. */
  readonly results: readonly TestResult[];
  readonly message: string;
}

export async function runTrial(runner: TestRunner, request: TrialRequest, onTest?: OnTest): Promise<Trial> {
  const { code, tests, limits, delegations, variation } = request;
  const crossing = [...tests.hidden, ...tests.regression];
  const bridged = await runner.run({
    code,
    mode: { kind: "judging", delegations },
    only: crossing,
    limits,
    variation,
    onTest,
  });

  const left = { ...limits, seconds: Math.max(0.001, limits.seconds - bridged.milliseconds / 1000) };
  const alone =
    bridged.ending === "completed" && tests.inProcess.length > 0
      ? await runner.run({ code, mode: { kind: "in-process" }, only: tests.inProcess, limits: left, variation })
      : undefined;
  return trialOf(tests, bridged, alone);
}

export function trialOf(tests: TestSets, bridged: SessionResult, alone: SessionResult | undefined): Trial {
  // A session speaks only for its own tests, since the candidate can forge all that the in-process one reports.
  const sources = [
    ...[...tests.hidden, ...tests.regression].map((id) => ({ id, session: bridged })),
    ...(alone ? tests.inProcess.map((id) => ({ id, session: alone })) : []),
  ];
  const results = sources.map(({ id, session }) => {
    const result = resultOf(session, id);
    const trusted = session === bridged ? result : { ...result, delegated: 0, declined: false, doubted: false };
    return { result: trusted, listed: ran(session, id) || trusted.declined };
  });
  return {
    evidence: {
      ending: (alone ?? bridged).ending,
      milliseconds: bridged.milliseconds + (alone?.milliseconds ?? 0),
      tests: results
        .filter(({ listed }) => listed)
        .map(({ result: { id, outcome, delegated, declined, doubted } }) => ({
          id,
          outcome,
          delegated,
          declined,
          doubted,
        })),
    },
    results: results.map(({ result }) => result),
    message: (alone ?? bridged).message,
  };
}
