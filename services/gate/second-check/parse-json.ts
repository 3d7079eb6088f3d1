import type { z } from "zod";

/** Undefined unless the text is JSON of that shape. It gives no cause, because a parser's errors quote their input. */
export function parseJson<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
