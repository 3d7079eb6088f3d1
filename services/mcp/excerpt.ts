import { z } from "zod";
import { MAX_TEXT } from "./add-tool.js";

export const offset = z
  .int()
  .min(0)
  .default(0)
  .describe("Where to go on in a long text: an earlier answer's nextOffset");

/** As much of a text as one answer carries. `nextOffset` is null at its end. */
export function excerpt(text: string, from: number): { text: string; nextOffset: number | null } {
  // Never between the halves of a surrogate pair.
  const end = from + MAX_TEXT + ((text.codePointAt(from + MAX_TEXT - 1) ?? 0) > 0xffff ? 1 : 0);
  return { text: text.slice(from, end), nextOffset: end < text.length ? end : null };
}
