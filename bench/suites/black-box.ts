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

export interface BlackBox {
  /** Why each wanted test that did not pass did not, in any run so far. */
  readonly failures: ReadonlyMap<string, string>;
  /** The tests that crossed in the recording. */
  readonly judged: ReadonlySet<string>;
  /** Judges the project as if it were a patch, and gives the milliseconds. */
  judge(): Promise<number>;
}

/** Records what the project needs, as screening does. */
export async function recordBlackBox(runner: TestRunner, request: BlackBoxRequest): Promise<BlackBox> {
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
  const mode = { kind: "judging", delegations: recorded.delegations } as const;
  async function judge(): Promise<number> {
    if (crossed.length === 0) return recorded.milliseconds;
    const started = performance.now();
    const run = await survey(runner, { ...session, only: crossed, mode });
    const milliseconds = performance.now() - started;
    for (const [id, why] of troubles(run, crossed)) failures.set(id, why);
    return milliseconds;
  }
  return { failures, judged: new Set(crossed), judge };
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
