import type { z } from "zod";
import type { Limits, Program, RunResult } from "../../../sandbox/sandbox.js";
import type { Workplace } from "./pytest-runner.js";

/** Runs one program in a sandbox. It returns the events that fit the schema, however the run ended. */
export async function runAlone<Event>(
  { sandbox, environment, signal }: Workplace,
  program: Program,
  limits: Limits,
  schema: z.ZodType<Event>,
): Promise<RunResult & { readonly events: readonly Event[] }> {
  const events: Event[] = [];
  const onEvent = (line: string): void => {
    try {
      events.push(schema.parse(JSON.parse(line)));
    } catch {
      // The task's own code can write to the stream.
    }
  };
  return { ...(await sandbox.run({ judge: program, environment, limits, onEvent, signal })), events };
}
