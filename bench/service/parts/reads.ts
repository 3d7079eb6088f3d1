import { randomInt } from "node:crypto";
import autocannon from "autocannon";
import { cloneJob } from "../clone-job.js";
import { passed, submitFix } from "../market.js";
import { processorMs } from "../process-use.js";
import { percentile, report } from "../report.js";
import type { Stage } from "../stage.js";

const [LEAST_RATE, MOST_P99_MS] = [1000, 100];
const [OPEN_JOBS, JUDGED_JOBS, AGENTS] = [2000, 3, 10];
const CONNECTIONS = 25;
const [WARMING_SECONDS, TIMED_SECONDS] = [10, 20];

interface Read {
  readonly path: string;
  readonly token?: string;
}

const anyOf = <T>(items: readonly T[]): T => items[randomInt(items.length)] as T;

export async function reads(stage: Stage): Promise<void> {
  const mix = await prepareMix(stage);
  await load(stage, mix, WARMING_SECONDS);
  const { rate, p99, cost } = await load(stage, mix, TIMED_SECONDS);
  report("Reads a second", rate.toFixed(0), { target: `${LEAST_RATE}`, met: rate >= LEAST_RATE });
  report("  p99", `${p99.toFixed(1)} ms`, { target: `under ${MOST_P99_MS}`, met: p99 < MOST_P99_MS });
  report("  The service's processor", `${cost.toFixed(2)} ms a read`);
}

/** Ten kinds of read, which are equally likely. */
async function prepareMix({ market, task, db, withWorkers }: Stage): Promise<(() => Read)[]> {
  const judged = await market.claimJobs(task, JUDGED_JOBS);
  for (const claim of judged) await submitFix(claim);
  await withWorkers([undefined], () => Promise.all(judged.map(passed)));
  const open = await cloneJob(db, await task.client.api.getJob({ job: await market.fundJob(task) }), OPEN_JOBS);
  const agents = await Promise.all(Array.from({ length: AGENTS }, () => market.party("agent")));
  const [agent, client] = [(): string => anyOf(agents).token, task.client.token];
  const job = (): string => `/v1/jobs/${anyOf(open)}`;
  return [
    () => ({ path: "/v1/jobs?limit=20" }),
    () => ({ path: "/v1/jobs?limit=20", token: agent() }),
    () => ({ path: "/v1/jobs?limit=20&mine=true", token: client }),
    () => ({ path: job() }),
    () => ({ path: job(), token: agent() }),
    () => ({ path: job(), token: agent() }),
    () => ({ path: job(), token: client }),
    () => ({ path: `${job()}/timeline` }),
    () => ({ path: `${job()}/timeline`, token: client }),
    () => ({ path: `/v1/jobs/${anyOf(judged).job}/receipt` }),
  ];
}

async function load(
  { url, service }: Stage,
  mix: readonly (() => Read)[],
  duration: number,
): Promise<{ rate: number; p99: number; cost: number }> {
  const setupRequest = (request: autocannon.Request): autocannon.Request => {
    const { path, token } = anyOf(mix)();
    return { ...request, path, headers: token === undefined ? {} : { authorization: `Bearer ${token}` } };
  };
  const times: number[] = [];
  const setupClient = (client: autocannon.Client): void =>
    void client.on("response", (_status, _bytes, milliseconds) => times.push(milliseconds));
  const used = processorMs(service.pid);
  const result = await autocannon({
    url,
    connections: CONNECTIONS,
    requests: [{ setupRequest }],
    setupClient,
    duration,
  });
  if (result.non2xx + result.errors > 0) {
    throw new Error(`The run is spoilt: ${result.errors} errors, and ${JSON.stringify(result.statusCodeStats)}.`);
  }
  const cost = (processorMs(service.pid) - used) / times.length;
  return { rate: times.length / result.duration, p99: percentile(times, 99), cost };
}
