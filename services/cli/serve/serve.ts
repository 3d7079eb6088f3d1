import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { offerFirstToken } from "../../jobs/accounts/local-tokens.js";
import { openHome } from "../home.js";
import { announce } from "./announce.js";
import { openLog } from "./open-log.js";
import type { SettingFlags } from "./setting-names.js";
import { readSettings } from "./settings.js";
import { stopSignal } from "./stop-signal.js";

const LONGEST_STOP_MS = 25_000;

/** Runs until a signal, and then ends with 0. */
export async function serve({ json, ...flags }: SettingFlags & { readonly json?: true }): Promise<void> {
  const settings = readSettings(flags, process.env);
  const [home, signal] = [openHome(), stopSignal()];
  // Whoever reads the output may go away first.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  const log = openLog(settings.logLevel, process.stderr);
  const stopping = once(signal, "abort").then(() => {
    log.info("The service is stopping");
    // All that it was doing can be taken up again, so a part that hangs is not waited for.
    setTimeout(() => (log.error("The service did not stop in time"), process.exit(4)), LONGEST_STOP_MS).unref();
  });

  // On a host with much memory, V8 would let the heap grow to four times what is live.
  setFlagsFromString("--heap-growing-percent=30");
  const { startService } = await import("./start-service.js");
  const service = await startService({ home, settings, log, signal, clock: () => new Date() }).catch((error) => {
    if (!signal.aborted) throw error;
  });
  if (!service) return;
  try {
    await offerFirstToken(service.parts, (token) => announce(service, settings, token, json ?? false));
    log.info({ url: service.url }, "The service is ready");
    await stopping;
  } finally {
    await service.stop();
  }
}
