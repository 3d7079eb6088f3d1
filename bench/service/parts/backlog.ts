import { sql } from "kysely";
import { cloneJob } from "../clone-job.js";
import { type Claim, submitFix } from "../market.js";
import { millisecondsOf, percentile, report } from "../report.js";
import type { Stage } from "../stage.js";

const QUEUED = 10_000;
const MOST_SLOWING = 2;
const [WARM_UP, SUBMISSIONS, LISTS_FOR_A_SUBMISSION, PAGE] = [20, 40, 5, 20];

type Times = Map<string, number[]>;

export async function backlog(stage: Stage): Promise<void> {
  const { market, task, db } = stage;
  // They are older than the backlog, so a listing has to find them behind it.
  for (let open = 0; open < PAGE; open++) await market.fundJob(task);
  const claims = await market.claimJobs(task, WARM_UP + 2 * SUBMISSIONS);
  const first = claims[0] as Claim;
  await measure(stage, claims.splice(0, WARM_UP));
  await sql`vacuum analyze`.execute(db);
  const before = await measure(stage, claims.splice(0, SUBMISSIONS));
  await cloneJob(db, await first.agent.api.getJob({ job: first.job }), QUEUED);
  const after = await measure(stage, claims);

  const waiting = await db.selectFrom("work").select("id").where("state", "=", "waiting").execute();
  report("Queued submissions", `${waiting.length}`, { target: `${QUEUED}`, met: waiting.length >= QUEUED });
  for (const [what, times] of before) {
    const [empty, full] = [percentile(times, 50), percentile(after.get(what) ?? [], 50)];
    const figure = `${empty.toFixed(1)} ms, then ${full.toFixed(1)} ms: ${(full / empty).toFixed(2)} times`;
    report(`${what}, median`, figure, { target: `at most ${MOST_SLOWING}`, met: full <= empty * MOST_SLOWING });
  }
}

async function measure({ task: { client } }: Stage, claims: readonly Claim[]): Promise<Times> {
  const times: Times = new Map();
  const time = async (what: string, work: () => Promise<unknown>): Promise<void> =>
    void times.set(what, [...(times.get(what) ?? []), await millisecondsOf(work)]);
  for (const claim of claims) {
    await time("Submitting a patch", () => submitFix(claim));
    const { api } = claim.agent;
    for (let round = 0; round < LISTS_FOR_A_SUBMISSION; round++) {
      await time("Listing open jobs", () => api.listJobs({ limit: PAGE }));
      await time("Listing submitted jobs", () => api.listJobs({ limit: PAGE, state: "submitted" }));
      await time("Listing a client's jobs", () => client.api.listJobs({ limit: PAGE, mine: "true" }));
    }
  }
  return times;
}
