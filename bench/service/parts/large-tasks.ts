import { archiveAtTheLimits, patchAtTheLimits } from "../large-inputs.js";
import { type Market, passed, type PostedTask, submitFix } from "../market.js";
import { millisecondsOf, report } from "../report.js";
import type { Stage } from "../stage.js";

/** At the same time, three tasks at all their limits and a patch at its own go through their whole lives. */
export async function largeTasks({ market, task, withWorkers }: Stage): Promise<void> {
  const [tar, zip] = [await archiveAtTheLimits("tar.gz"), await archiveAtTheLimits("zip")];
  const patch = patchAtTheLimits();
  const lives = (): Promise<unknown> =>
    Promise.all([
      ...[tar, zip, tar].map(async (archive) => live(market, await market.postTask(archive))),
      live(market, task, patch),
    ]);
  const took = await millisecondsOf(() => withWorkers([undefined, undefined], lives));
  report("All of them, from upload to fix", `${(took / 1000).toFixed(0)} s`);
}

async function live(market: Market, task: PostedTask, patch?: Uint8Array): Promise<void> {
  const { api } = task.client;
  for (const claim of await market.claimJobs(task, 1)) {
    const { job, agent } = claim;
    await Promise.all([agent.api.downloadJob({ job }), api.exportTask({ task: task.id })]);
    await submitFix(claim, patch);
    await passed(claim);
    await api.downloadFix({ job });
  }
}
