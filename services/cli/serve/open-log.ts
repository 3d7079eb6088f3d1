import { type DestinationStream, type Logger, pino } from "pino";
import { describeFault } from "../../jobs/describe-fault.js";

/** JSON lines. Whatever is logged as `err` loses the words that could quote a secret. */
export function openLog(level: string, destination: DestinationStream): Logger {
  const formatters = { level: (name: string) => ({ level: name }) };
  const serializers = { err: (error: unknown) => describeFault(error) };
  return pino({ level, base: null, formatters, serializers, timestamp: pino.stdTimeFunctions.isoTime }, destination);
}
