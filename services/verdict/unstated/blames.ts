import type { Suspect } from "./find-suspects.js";

/** What stands in for the thing in a variant. `fixbond_bridge.unstated.suspect` has the same. */
const MARK = "qzqz";
const EXPECTATION = /^E\s+(?:assert\b|AssertionError|Failed:|[\w.]*Warning:)/;
const MISSING = /has no attribute|does not have the attribute|hasattr|unexpected keyword/;

/** Whether a test's failure on a variant shows that it wants the thing, and not that the variant broke the fix. */
export function blames(
  { kind, thing, mayBeInherited }: Pick<Suspect, "kind" | "thing" | "mayBeInherited">,
  message: string,
): boolean {
  const errors = message.split("\n").filter((line) => line.startsWith("E "));
  const naming = errors.filter((line) => line.split(/[^\p{L}\p{N}_-]+/u).includes(thing));
  // Renaming the override of a library's method fails a test too, but the method is still there.
  if (mayBeInherited) return naming.some((line) => MISSING.test(line));
  if (errors.some((line) => EXPECTATION.test(line))) return true;
  // Something that is not the reference's, such as a library's call, tripped over the new word.
  const tripped = errors.some((line) => line.includes(MARK));
  // An error that the code raises itself shows a reworded text, and is caught or not whatever it says.
  return !tripped || (kind !== "text" && naming.length > 0);
}
