import { setMaxListeners } from "node:events";
import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { Closers } from "../../services/cli/serve/closers.js";
import { latestCheckpoint } from "../../services/journal/stored-checkpoints.js";
import { formatNote } from "../../verifier-js/journal/signed-note.js";
import { MARKER } from "../gate/small-task.js";
import { fixbond } from "../support/command.js";
import { auditBalances, auditJobs, auditJournal, auditWebhooks } from "./audit.js";
import { deploy, type Deployment } from "./deployment.js";
import { hearWebhooks } from "./hear-webhooks.js";
import { gatherParties, type Parties } from "./parties.js";
import { type Fault, KINDS, schedule } from "./schedule.js";
import { strike } from "./strike.js";

const JOBS = Number(process.env.FIXBOND_TEST_JOBS ?? 8);
const SEED = Number(process.env.FIXBOND_TEST_SEED ?? 1);
const AT_ONCE = 8;

test(
  `${JOBS} jobs each get one receipt and one settlement, whatever fails meanwhile`,
  async () => {
    const [closers, ending, logs, begun] = [new Closers(), new AbortController(), [] as string[], Date.now()];
    setMaxListeners(0, ending.signal);
    onTestFinished(() => (ending.abort(), closers.close(console.error)));
    onTestFailed(() =>
      console.error(
        logs
          .filter((line) => !line.includes('"level":"info"'))
          .slice(-60)
          .join("\n"),
      ),
    );
    const crashed = (error: unknown): void => ending.abort(error);
    const at = await deploy(closers, { heard: (line) => logs.push(line), crashed });
    const [heard, parties] = await Promise.all([hearWebhooks(at.operator, closers), gatherParties(at, ending.signal)]);

    const { blows, checkpoints } = await playThroughFaults(at, parties, ending);
    expect(new Set(blows.filter(({ interrupted }) => interrupted > 0).map(({ kind }) => kind))).toEqual(new Set(KINDS));
    expect(parties.played.length).toBeGreaterThanOrEqual(JOBS);
    const root = (await fixbond(["keys", "root"], { env: at.env })).stdout.trim();
    const [, , entries, messages] = await Promise.all([
      auditJobs(at, parties, root),
      auditBalances(at, parties),
      auditJournal(at, parties, root, checkpoints),
      auditWebhooks(parties, heard),
    ]);
    expect(parties.errors.filter((error) => error.startsWith("500"))).toEqual([]);
    for (const secret of [MARKER, "fxb_", at.redis.url]) expect(logs.join()).not.toContain(secret);

    if (!process.env.FIXBOND_TEST_JOBS) return;
    const stories = parties.played.map(({ story }) => story);
    const attempts = await at.db.selectFrom("gate_runs").select("fault").execute();
    const summary = [
      `${stories.length} jobs in ${Math.round((Date.now() - begun) / 1000)} s, with seed ${SEED}`,
      `verdicts  ${tally(stories.map(({ verdict }) => verdict))}`,
      `outcomes  ${tally(stories.map(({ outcome, hold }) => (hold ? `${outcome} by the reviewer` : outcome)))}`,
      `faults    ${tally(blows.map(({ kind, interrupted }) => (interrupted > 0 ? kind : "missed and repeated")))}`,
      `runs      ${tally(attempts.map(({ fault }) => (fault === null ? "lost" : fault ? "faulty" : "reported")))}`,
      `requests  ${tally(parties.errors)}`,
      `webhooks  ${messages} arrived, and ${heard.length - messages} came again`,
      `journal   ${entries} entries, which extend ${checkpoints.length} checkpoints from before faults`,
    ];
    console.log(summary.join("\n"));
  },
  900_000 + JOBS * 15_000,
);

/** A fault that finds nothing under way is repeated, on further jobs if need be. So no timing lets one go untried. */
async function playThroughFaults(at: Deployment, { play, played }: Parties, ending: AbortController) {
  const [live, checkpoints] = [new Set<Promise<unknown>>(), new Set<string>()];
  const blows: (Fault & { interrupted: number })[] = [];
  let begun = 0;

  function begin(): void {
    const job: Promise<unknown> = play(begun++)
      .catch((error: unknown) => ending.abort(error))
      .finally(() => live.delete(job));
    live.add(job);
  }

  async function beginUpTo(count: number): Promise<void> {
    while (begun < count && !ending.signal.aborted) {
      if (live.size < AT_ONCE) begin();
      else await Promise.race(live);
    }
  }

  const workload = {
    keepBusy(): void {
      ending.signal.throwIfAborted();
      if (live.size === 0) begin();
    },
    async waiting(): Promise<number> {
      const jobs = await Promise.all(played.slice(-4 * AT_ONCE).map(({ terms }) => at.chain.escrow.job(terms)));
      const isDue = ({ state, now, deadline }: NonNullable<(typeof jobs)[number]>) =>
        state === "submitted" || (state === "judged" && now >= deadline!);
      return jobs.filter((job) => job && isDue(job)).length;
    },
  };

  for (const fault of schedule(JOBS, SEED)) {
    await beginUpTo(fault.afterJobs);
    do {
      const latest = await latestCheckpoint(at.db);
      if (latest) checkpoints.add(formatNote(latest.note));
      blows.push({ ...fault, interrupted: await strike(at, workload, fault) });
    } while (blows.at(-1)!.interrupted === 0);
  }
  await Promise.all(live);
  ending.signal.throwIfAborted();
  return { blows, checkpoints: [...checkpoints] };
}

function tally(names: string[]): string {
  const counted = [...new Set(names)].sort().map((name) => `${name}: ${names.filter((one) => one === name).length}`);
  return counted.join(", ") || "none";
}
