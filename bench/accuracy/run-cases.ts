import { inParallel } from "../../services/grading/in-parallel.js";
import type { Host } from "../../services/verdict/host.js";
import { withBusyCores } from "./busy-cores.js";
import type { Case } from "./cases.js";
import { judgeCase } from "./judge-case.js";
import { isJudged, type Result } from "./result.js";

export interface Plan {
  readonly cases: readonly Case[];
  /** Results that stand, from a run that was cut short. */
  readonly earlier: ReadonlyMap<string, Result>;
  /** How many verdicts are reached with every core kept busy. */
  readonly loaded: number;
  readonly jobs: number;
  readonly onResult: (result: Result, resumed: boolean) => void;
}

export async function runCases({ cases, earlier, loaded, jobs, onResult }: Plan, host: Host): Promise<void> {
  const standing = cases.flatMap(({ id }) => earlier.get(id) ?? []);
  for (const result of standing) onResult(result, true);
  const waiting = cases.filter(({ id }) => !earlier.has(id)).reverse();
  let owed = loaded - standing.filter((result) => isJudged(result) && result.loaded).length;

  const workWhile = (more: () => boolean, busy: boolean): Promise<void> => {
    function* next(): Generator<Case> {
      for (let one; more() && (one = waiting.pop());) yield one;
    }
    return inParallel(next(), jobs, async (one) => {
      const result = await judgeCase(one, host, busy);
      owed -= Number(isJudged(result));
      onResult(result, false);
    });
  };
  if (owed > 0) await withBusyCores(() => workWhile(() => owed > 0, true));
  await workWhile(() => true, false);
}
