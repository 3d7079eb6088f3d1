import { resultOf } from "../../services/verdict/runner/result-of.js";
import type { SessionResult, TestRunner } from "../../services/verdict/runner/test-runner.js";
import { survey } from "../../services/verdict/screening/survey.js";
import type { Tree } from "../../services/verdict/tree/tree.js";

const TOO_CHATTY = "it makes too many calls across the bridge";

export interface BlackBoxRequest {
  readonly code: Tree;
  /** The tests that pass natively. */
  readonly wanted: readonly string[];
  /** Tests or files. Left out, the whole suite runs. */
  readonly only: readonly string[] | undefined;
  readonly stopChattyTests: boolean;
  readonly seconds: number;
}

export interface BlackBoxRun {
  /** Why each wanted test that did not pass did not. */
  readonly failures: ReadonlyMap<string, string>;
  /** The tests of the second run, which is the one that is timed. */
  readonly judged: ReadonlySet<string>;
  readonly milliseconds: number;
}

/** Records what the project needs, as screening does, and then judges it as if it were a patch. */
export async function runBlackBox(runner: TestRunner, request: BlackBoxRequest): Promise<BlackBoxRun> {
  const { code, wanted, only, stopChattyTests, seconds } = request;
  const session = { code, only, limits: { seconds, memoryMb: 4096 } };
  const recorded = await survey(runner, { ...session, mode: { kind: "recording", stopChattyTests: true } });
  // To save time, a chatty test runs to its end only once. It must then pass with what was recorded of its start.
  const isUnfinished = (id: string): boolean => !stopChattyTests && resultOf(recorded, id).uncrossable === TOO_CHATTY;
  const failures = troubles(
    recorded,
    wanted.filter((id) => !isUnfinished(id)),
  );

  // As with a patch, only what crossed in the first run is judged.
  const crossed = wanted.filter((id) => !failures.has(id));
  if (crossed.length === 0) return { failures, judged: new Set(), milliseconds: recorded.milliseconds };
  const mode = { kind: "judging", delegations: recorded.delegations } as const;
  const started = performance.now();
  const judged = await survey(runner, { ...session, only: crossed, mode });
  const milliseconds = performance.now() - started;
  return { failures: new Map([...failures, ...troubles(judged, crossed)]), judged: new Set(crossed), milliseconds };
}

function troubles(session: SessionResult, ids: readonly string[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const id of ids) {
    const { outcome, declined, doubted, uncrossable, remarks, message } = resultOf(session, id);
    if (outcome === "passed" && !declined && !doubted && uncrossable === undefined) continue;
    found.set(id, [`${outcome} ${uncrossable ?? ""}`, ...remarks, message].join("\n").trim());
  }
  return found;
}
