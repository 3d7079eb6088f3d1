import { openLog } from "../../services/cli/serve/open-log.js";
import { startWorker } from "../../services/jobs/worker/start-worker.js";
import type { Lease } from "../../services/wire/work.js";

export interface Report extends Lease {
  readonly attempt: number;
  readonly body: string;
}

interface Settings {
  readonly home: string;
  readonly serverUrl: string;
  readonly token: string;
  readonly queue: { readonly databaseUrl: string; readonly redisUrl: string };
  /** It adds its log's lines, and each report by the id of its task or job. */
  readonly logs: string[];
  readonly reports: Map<string, Report>;
}

/** A real worker whose reports wait until `finish`, so that its attempts stay open while others try to use them. */
export async function startHeldWorker({ logs, reports, ...settings }: Settings) {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  const holding: typeof fetch = async (url, init) => {
    const [, kind, id, attempt, lease] = /\/(screenings|runs)\/([^/]+)\/(\d+)\?lease=(.+)/.exec(String(url)) ?? [];
    if (id) {
      const work = { kind: kind === "runs" ? "run" : "screen", id } as const;
      reports.set(id, { work, lease: lease!, attempt: Number(attempt), body: init!.body as string });
      await released;
    }
    return fetch(url, init);
  };
  const log = openLog("trace", { write: (line) => void logs.push(line) });
  const worker = await startWorker({ ...settings, concurrency: 6, log, fetch: holding });
  return { finish: () => (release(), worker.stop(200_000)) };
}
