import { type DestinationStream, type Logger, pino } from "pino";

/** JSON lines, by default on standard error. */
export function openLog(level: string, destination?: DestinationStream): Logger {
  const options = { level, timestamp: pino.stdTimeFunctions.isoTime, serializers: { err: describeError } };
  return pino(options, destination ?? pino.destination({ fd: 2, sync: true }));
}

/** Nothing else of an error is kept: a driver's may carry a row, a command's arguments or a URL. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, code, hint, diagnostic } = error as Error & Record<string, unknown>;
  const expected = diagnostic ?? (typeof hint === "string" ? { code, hint } : undefined);
  return { name, message, ...(expected ?? { code, stack }) };
}
