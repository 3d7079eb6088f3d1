import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { trySandbox } from "../../../sandbox/doctor/try-sandbox.js";
import { findInterpreter } from "../../../sandbox/environment/find-interpreter.js";
import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import { createClient } from "../../client/index.js";
import type { QueueSettings } from "../queue/back-end.js";
import { openAllOffers } from "../queue/open-all-offers.js";
import { examineIn } from "./examine.js";
import { greet } from "./greet.js";
import { nameFailure } from "./name-failure.js";
import { checkServerUrl } from "./server-url.js";
import { takeWork } from "./take-work.js";

export interface WorkerSettings {
  /** A data folder, for its caches alone. */
  readonly home: string;
  readonly serverUrl: string;
  readonly allowHttp?: boolean;
  readonly token: string;
  readonly queue: QueueSettings;
  readonly sandbox?: SandboxName;
  readonly concurrency?: number;
}

export interface RunningWorker {
  /** Takes no more work, and gives up what is not finished after `graceMs`. A second call may shorten that. */
  stop(graceMs?: number): Promise<void>;
}

/** How long a finished report is still offered to a service that is out, once the grace is over. */
export const LAST_POST_MS = 5000;
const CALL_MS = 600_000;
const QUIET_MS = 30_000;

/** Throws unless the sandbox, the token and the queue all work. From then on it waits out every outage. */
export async function startWorker(
  settings: WorkerSettings & { readonly log: Logger; readonly fetch?: typeof fetch },
): Promise<RunningWorker> {
  const { home, token, log, concurrency = 1 } = settings;
  const url = checkServerUrl(settings.serverUrl, settings.allowHttp ?? false);
  const client = createClient({
    url,
    token,
    fetch: settings.fetch ?? fetch,
    retry: { retries: 0 },
    timeoutMs: CALL_MS,
  });
  const sandbox = await openSandbox(settings.sandbox ?? "bubblewrap", home);
  await trySandbox(sandbox, await findInterpreter(), home);
  const { worker, leaseSeconds } = await greet(client, sandbox.description.name);
  let warnedAt = -Infinity;
  const warn = (error: Error): void => {
    if (performance.now() - warnedAt < QUIET_MS) return;
    warnedAt = performance.now();
    log.warn(nameFailure(error), "The queue is in trouble");
  };
  const { name } = sandbox.description;
  const offers = await openAllOffers(settings.queue, warn, name);

  const [closing, interrupt, leave] = [new AbortController(), new AbortController(), new AbortController()];
  setMaxListeners(0, closing.signal, interrupt.signal, leave.signal);
  const bench = { client, log, examine: examineIn(home, sandbox), interrupt: interrupt.signal, leave: leave.signal };
  const ended = takeWork(bench, { offers, sandbox: name, concurrency, leaseSeconds, closing: closing.signal });
  log.info({ worker, sandbox: name, concurrency }, "The sandbox, the token and the queue work");
  let closed: Promise<void> | undefined;
  return {
    async stop(graceMs = 0) {
      closing.abort();
      const timers = [
        setTimeout(() => interrupt.abort(), graceMs),
        setTimeout(() => leave.abort(), graceMs + LAST_POST_MS),
      ];
      await Promise.all([ended, (closed ??= offers.close().catch(() => undefined))]);
      timers.forEach(clearTimeout);
    },
  };
}
