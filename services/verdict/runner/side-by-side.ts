import { availableParallelism } from "node:os";
import type { Progress } from "../progress.js";

export type OnTest = (done: number, total: number) => void;

/**
 * Does jobs on as many cores as there are, and counts their tests as one figure. If one throws, the others still
 * end first, so that no sandbox is left behind.
 */
export async function sideBySide<T>(
  jobs: readonly ((onTest: OnTest) => Promise<T>)[],
  progress: Progress,
  width: number = Math.min(4, availableParallelism()),
): Promise<T[]> {
  const results: T[] = [];
  const done = jobs.map(() => 0);
  const waiting = [...jobs.entries()];
  let largest = 0;

  async function work(): Promise<void> {
    for (let next = waiting.shift(); next !== undefined; next = waiting.shift()) {
      const [at, job] = next;
      try {
        results[at] = await job((count, total) => {
          done[at] = count;
          largest = Math.max(largest, total);
          progress.count(
            done.reduce((sum, one) => sum + one),
            largest * jobs.length,
          );
        });
      } catch (error) {
        waiting.length = 0;
        throw error;
      }
    }
  }

  for (const worker of await Promise.allSettled(Array.from({ length: width }, work))) {
    if (worker.status === "rejected") throw worker.reason;
  }
  return results;
}
