import { openHome } from "../home.js";
import { openLog } from "./open-log.js";
import { readSettings, type WorkerOptions } from "./read-settings.js";

const LONGEST_TIMER_MS = 2 ** 30;

/** The first signal lets running attempts finish, and a second gives them up. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const settings = await readSettings(options, process.env);
  const graceMs = Math.min(options.grace * 1000, LONGEST_TIMER_MS);
  // The tools that build environments inherit what is left.
  delete process.env.FIXBOND_TOKEN;
  delete process.env.REDIS_URL;
  const log = openLog({ timestamp: true });
  const { startWorker } = await import("../../jobs/worker/start-worker.js");
  const worker = await startWorker({ ...settings, home: openHome(), log });
  let signals = 0;
  await new Promise<void>((resolve) => {
    const stop = (signal: NodeJS.Signals): void => {
      log.info({ signal }, "The worker is stopping");
      resolve(worker.stop(signals++ === 0 ? graceMs : 0));
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
    log.info("The worker is ready");
  });
}
