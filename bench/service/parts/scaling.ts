import { writeArchive } from "../../../services/verdict/archive/write-archive.js";
import { loadTask } from "../../../services/verdict/task/load-task.js";
import { taskFiles } from "../../../services/verdict/task/task-files.js";
import { copiesOf } from "../../check/copies-of.js";
import { EXAMPLE, FIX } from "../example.js";
import { passed, type PostedTask, submitFix } from "../market.js";
import { processorMs } from "../process-use.js";
import { report } from "../report.js";
import type { Stage } from "../stage.js";

const LEAST_GAIN = 1.6;
const COPIES = 10;

interface Workload {
  readonly task: PostedTask;
  readonly fix: Uint8Array;
  readonly jobsForAWorker: number;
}

/** The service's own work for a job is the same for any task, so it weighs most beside the smallest. */
export async function scaling(stage: Stage): Promise<void> {
  await compare(stage, "the example", { task: stage.task, fix: FIX, jobsForAWorker: 30 });
  const example = loadTask(EXAMPLE);
  const larger = { ...example, ...copiesOf(example, "billsplit", COPIES) };
  const archive = await writeArchive(taskFiles(larger), "task");
  const task = await stage.withWorkers([undefined], () => stage.market.postTask(archive));
  await compare(stage, `${COPIES} times that`, { task, fix: larger.reference ?? FIX, jobsForAWorker: 9 });
}

async function compare(stage: Stage, name: string, workload: Workload): Promise<void> {
  const one = await judgedAMinute(stage, workload, [0]);
  const gain = (await judgedAMinute(stage, workload, [0, 1])) / one;
  report(`Two against one, on ${name}`, `${gain.toFixed(2)} times`, {
    target: `${LEAST_GAIN}`,
    met: gain >= LEAST_GAIN,
  });
}

/** From the first run's start to the last verdict, with all the jobs queued beforehand. */
async function judgedAMinute(
  { market, service, withWorkers }: Stage,
  { task, fix, jobsForAWorker }: Workload,
  cores: readonly number[],
): Promise<number> {
  const claims = await market.claimJobs(task, jobsForAWorker * cores.length);
  for (const claim of claims) await submitFix(claim, fix);
  const used = processorMs(service.pid);
  const jobs = await withWorkers(cores, () => Promise.all(claims.map(passed)));
  const [starts, ends] = [jobs.map((timeOf) => timeOf("running")), jobs.map((timeOf) => timeOf("judged"))];
  const rate = (jobs.length * 60_000) / (Math.max(...ends) - Math.min(...starts));
  const cost = `the service's processor ${((processorMs(service.pid) - used) / jobs.length).toFixed(0)} ms a job`;
  report(`Judged a minute, on core ${cores.join(" and ")}`, `${rate.toFixed(1)}; ${cost}`);
  return rate;
}
