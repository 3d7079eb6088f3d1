import { z } from "zod";

const flag = z.boolean().default(false);

const conclusion = {
  id: z.string(),
  outcome: z.enum(["passed", "failed", "skipped"]),
  message: z.string(),
  delegated: z.int().nonnegative().default(0),
  declined: flag,
  doubted: flag,
  remarks: z.array(z.string()).default([]),
  uncrossable: z.string().optional(),
  raisedAt: z.string().optional(),
};

const eventSchema = z.discriminatedUnion("event", [
  z.object({ event: z.literal("options_dropped"), options: z.array(z.string()) }),
  z.object({
    event: z.literal("collected"),
    tests: z.array(z.object({ id: z.string(), changed: flag })),
    exclusions: z.array(z.string()),
    renamed: z.array(z.string()),
  }),
  z.object({ event: z.literal("unloaded"), ...conclusion }),
  z.object({ event: z.literal("started"), id: z.string() }),
  z.object({ event: z.literal("flagged"), id: z.string(), declined: flag, doubted: flag, remark: z.string() }),
  z.object({ event: z.literal("ended"), ...conclusion }),
  z.object({ event: z.literal("chatty") }),
  z.object({ event: z.literal("subject_lost"), cause: z.string() }),
  z.object({
    event: z.literal("finished"),
    broken: z.boolean(),
    message: z.string(),
    delegations: z.record(z.string(), z.record(z.string(), z.array(z.string()))).default({}),
  }),
]);

export type PytestEvent = z.infer<typeof eventSchema>;

/** Returns undefined for a line that is no event. */
export function parseEvent(line: string): PytestEvent | undefined {
  try {
    // A seal must have a canonical form, which a lone surrogate has not.
    return eventSchema.parse(JSON.parse(line.includes("\\ud") ? line.replace(ESCAPES, wellFormed) : line));
  } catch {
    return undefined;
  }
}

const ESCAPES = /\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)/g;

function wellFormed(escape: string, lone: string | undefined): string {
  return lone === undefined ? escape : "\\ufffd";
}
