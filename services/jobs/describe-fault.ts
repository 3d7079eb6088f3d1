import { HostError } from "../../sandbox/host-error.js";

const MOST_CAUSES = 3;

export interface Fault {
  readonly type: string;
  readonly code?: string;
  readonly message?: string;
  readonly hint?: string;
  readonly at?: readonly string[];
  readonly cause?: Fault;
}

/**
 * What a log may say of an error. A parser's or a database's message quotes its input, which may be a hidden test or a
 * patch. So only a HostError, which is written for the operator, keeps its words.
 */
export function describeFault(error: unknown, depth = 0): Fault {
  if (!(error instanceof Error)) return { type: typeof error };
  const { code } = error as { code?: unknown };
  const named = { type: error.constructor.name, ...(typeof code === "string" && /^\w{1,64}$/.test(code) && { code }) };
  if (error instanceof HostError) return { ...named, message: error.message, hint: error.hint };
  const cause = error.cause !== undefined && depth < MOST_CAUSES && { cause: describeFault(error.cause, depth + 1) };
  return { ...named, at: framesOf(error), ...cause };
}

function framesOf({ stack = "", message }: Error): string[] {
  // A message can have lines that look like frames.
  const quoted = new Set(message.split("\n"));
  const frames = stack.split("\n").filter((line) => line.startsWith("    at ") && !quoted.has(line));
  return frames.map((line) => line.slice("    at ".length));
}
