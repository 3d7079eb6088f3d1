import { issueWorkerToken } from "../../jobs/accounts/local-tokens.js";
import type { Duty } from "../../jobs/duty.js";
import { type ChildWorker, startChildWorker } from "../../jobs/worker/start-child-worker.js";
import type { Closers } from "./closers.js";
import type { OpenParts } from "./open-parts.js";
import type { Settings } from "./settings.js";

/** Starts this host's workers, and resolves to the duty that keeps their token good. */
export async function startWorkers(parts: OpenParts, settings: Settings, url: string, closers: Closers): Promise<Duty> {
  const { home, log, databaseUrl } = parts;
  const { token, renewal } = closers.keep(await issueWorkerToken(parts, settings.sandbox));
  const { redisUrl, sandbox, workers } = settings;
  // The address is this host's own, even where it is not a loopback one.
  const child = { home, log, token, sandbox, serverUrl: url, allowHttp: true, queue: { databaseUrl, redisUrl } };
  const started: ChildWorker[] = [];
  closers.add(() => Promise.all(started.map((worker) => worker.stop())));
  const starting = Array.from({ length: workers }, async () => started.push(await startChildWorker(child)));
  await Promise.allSettled(starting);
  await Promise.all(starting);
  return renewal;
}
