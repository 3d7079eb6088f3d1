import { join } from "node:path";
import type { FastifyInstance } from "fastify";
import { packageRoot } from "../../../sandbox/package-root.js";
import { allHandlers } from "../../api/all-handlers.js";
import { apiDuties } from "../../api/api-duties.js";
import { buildApp } from "../../api/build-app.js";
import { DEFAULT_LIMITS } from "../../api/limits.js";
import { challengeDuties } from "../../jobs/challenge/challenge-duties.js";
import { scheduleChallenges } from "../../jobs/challenge/schedule.js";
import { describeFault } from "../../jobs/describe-fault.js";
import type { Duty } from "../../jobs/duty.js";
import { jobDuties } from "../../jobs/life/job-duties.js";
import { hostSources } from "../../jobs/metrics/host-sources.js";
import { openMetrics } from "../../jobs/metrics/open-metrics.js";
import { recordSources } from "../../jobs/metrics/record-sources.js";
import { queueDuties } from "../../jobs/queue/queue-duties.js";
import { type RunningDuties, runDuties } from "../../jobs/run-duties.js";
import { watchReadiness } from "../../jobs/status/readiness.js";
import { serviceProbes } from "../../jobs/status/service-probes.js";
import { gateDuties } from "../../jobs/upkeep/gate-duties.js";
import { journalDuties } from "../../jobs/upkeep/journal-duties.js";
import { webhookDuties } from "../../jobs/webhooks/webhook-duties.js";
import { ARCHIVE_LIMITS } from "../../verdict/archive/limits.js";
import { Closers } from "./closers.js";
import { type OpenParts, openParts, type ServiceOptions } from "./open-parts.js";
import { cannotListen, reservePort } from "./reserve-port.js";
import type { Settings } from "./settings.js";
import { startWorkers } from "./start-workers.js";

export interface Service {
  /** Where a process on this host reaches it. */
  readonly url: string;
  readonly parts: OpenParts;
  /** Abort the signal first, or it waits for a chain that is out of reach. */
  stop(): Promise<void>;
}

/** Resolves once the API answers and the workers work. A failure leaves nothing running. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { settings, log } = options;
  const [closers, failing] = [new Closers(), new AbortController()];
  const stop = (): Promise<void> =>
    closers.close((error) => log.warn({ fault: describeFault(error) }, "A part did not close cleanly"));
  try {
    const reserved = closers.keep(await reservePort(settings.host, settings.port));
    const { url, port } = reserved;
    const signal = AbortSignal.any([options.signal, failing.signal]);
    const parts = await openParts({ ...options, signal }, closers);
    const queue = { databaseUrl: parts.databaseUrl, redisUrl: settings.redisUrl };
    const schedule = closers.keep(scheduleChallenges(parts, queue, settings));
    const running: RunningDuties[] = [];
    const run = (duties: Duty[]): void => void running.push(runDuties(parts, duties, signal));
    closers.add(() => Promise.all(running.map((duties) => duties.stop())));

    const app = closers.keep(await buildApi(parts, settings, url, running));
    await app.ready();
    await reserved.close();
    await app.listen({ host: settings.host, port }).catch((error: unknown) => cannotListen(settings.host, port, error));
    run([...allDuties(parts, settings), schedule.duty]);
    if (settings.workers > 0) run([await startWorkers(parts, settings, url, closers)]);
    return { url, parts, stop };
  } catch (error) {
    failing.abort();
    await stop();
    throw error;
  }
}

function buildApi(parts: OpenParts, settings: Settings, url: string, all: RunningDuties[]): Promise<FastifyInstance> {
  const { rateLimit, publicUrl, trustProxy } = settings;
  const rates = rateLimit === undefined ? {} : { requestsPerMinute: rateLimit, anonymousRequestsPerMinute: rateLimit };
  const limits = { ...DEFAULT_LIMITS, uploadBytes: ARCHIVE_LIMITS.bytes, ...rates };
  const readiness = watchReadiness(serviceProbes(parts), parts.clock);
  const workersSeen = new Map<string, Date>();
  const watched = { ...parts, readiness, workersSeen, duties: () => all.flatMap(({ states }) => states) };
  const metrics = openMetrics([...hostSources(watched), ...recordSources(parts)], parts.clock);
  // Behind a proxy, even a loopback address is public.
  const metricsReaders = settings.metricsReaders ?? ((publicUrl ?? trustProxy) ? [] : ["*"]);
  const handlers = allHandlers(parts, {
    ...{ limits, local: parts.local, keys: parts.keys, readiness, metrics, metricsReaders },
    ...{ allowPrivate: settings.privateWebhooks, leaseSeconds: settings.lease, workersSeen },
    minIsolation: settings.minIsolation,
    challengeBudget: settings.challengeBudget,
  });
  return buildApp({
    ...parts,
    ...{ handlers, limits, trustProxy, publicUrl: publicUrl ?? url, webRoot: join(packageRoot, "dist/web") },
    onResponse: ({ method, route, status, seconds }) => metrics.countRequest(`${method} ${route}`, status, seconds),
  });
}

function allDuties(parts: OpenParts, { lease, privateWebhooks, witnesses }: Settings): Duty[] {
  return [
    ...jobDuties(parts),
    ...queueDuties(parts, parts.queue, { leaseSeconds: lease }),
    ...challengeDuties(parts, { leaseSeconds: lease }),
    ...webhookDuties(parts, { allowPrivate: privateWebhooks }),
    ...journalDuties(parts, witnesses),
    ...gateDuties(parts),
    ...apiDuties(parts),
  ];
}
