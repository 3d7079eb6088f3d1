import { z } from "zod";

const call = z.object({
  path: z.string(),
  function: z.string(),
  condition: z.string(),
  result: z.string().nullable(),
  /** How many sights came before it. */
  before: z.int(),
});

const sight = z
  .tuple([z.tuple([z.int(), z.int()]), z.string(), z.boolean(), z.string()])
  .transform(([span, value, isAccident, code]) => ({ site: span.join("-"), value, isAccident, code }));

/** What a test, or an example of the bug report, saw in one run. `fixbond_bridge.strength.probe` describes it. */
export const traceSchema = z.object({
  event: z.literal("trace"),
  script: z.string(),
  /** Null for a run as written. */
  variation: z.tuple([z.int(), z.int()]).nullable(),
  /** The varied input, in words. */
  input: z.string(),
  sights: z.array(sight),
  calls: z.array(call),
});

export type Trace = z.infer<typeof traceSchema>;
export type Call = z.infer<typeof call>;
export type Sight = z.infer<typeof sight>;

export function isOfReport({ script }: Trace): boolean {
  return script.startsWith("bug.md#");
}
