import { once } from "node:events";
import type { HostError } from "../../../sandbox/host-error.js";
import type { ChildStart } from "../../jobs/worker/start-child-worker.js";
import { startWorker, type WorkerSettings } from "../../jobs/worker/start-worker.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { openLog } from "./open-log.js";

/** The worker of `fixbond serve`. It ends when the channel to its parent closes, as it does after SIGKILL. */
export async function runChild(): Promise<void> {
  if (!process.send) throw new Refusal("USAGE", "Only `fixbond serve` starts this.", { hint: "Run `fixbond worker`." });
  if (!process.connected) return;
  const tell = (said: ChildStart): Promise<unknown> => new Promise((resolve) => process.send?.(said, resolve));
  const ending = new Promise((resolve) => process.on("SIGTERM", resolve).on("disconnect", resolve));
  const [settings] = (await once(process, "message")) as [WorkerSettings];
  try {
    const worker = await startWorker({ ...settings, log: openLog({ timestamp: false }) });
    await tell({ ready: true });
    await ending;
    await worker.stop();
  } catch (error) {
    const {
      code = "WORKER_FAILED",
      message,
      hint,
    } = error instanceof Refusal ? error.diagnostic : (error as HostError);
    await tell({ code, message, ...(hint === undefined ? {} : { hint }) });
    process.exitCode = 4;
  }
  // A connection that is stuck must not keep an orphan alive.
  process.exit();
}
