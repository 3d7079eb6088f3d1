import { type Logger, pino } from "pino";

/** JSON lines on standard error. `fixbond serve` adds the time to those of its child. */
export function openLog({ timestamp }: { timestamp: boolean }): Logger {
  // Whoever reads the log may be gone before the worker has ended its sandboxes.
  process.stderr.on("error", () => undefined);
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ base: null, formatters, timestamp: timestamp && pino.stdTimeFunctions.isoTime }, process.stderr);
}
