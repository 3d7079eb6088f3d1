import { checkPath } from "./check-path.js";
import type { FileHeader } from "./file-change.js";

export interface Names {
  /** The one or two different names in a header, the new one first, each in parts. An absolute one starts with "". */
  readonly written: readonly (readonly string[])[];
  /** The parts at the end that they share. What comes before differs, and so is a prefix. */
  readonly shared: readonly string[];
  /** Both sides gave the very same name, which therefore has no prefix that tells them apart. */
  readonly areEqual: boolean;
}

export function partsOf(name: string, line: number): string[] {
  const parts = name.split("/").filter((part, index) => part !== "." && (part !== "" || index === 0));
  // Without its leading folders, which may be anything, a name is at most what a tree can hold.
  if (parts.length > 128 || parts.length === 0) checkPath(parts.join("/"), line);
  return parts;
}

/** `hasBackslashes` is for a patch whose names were written on Windows. */
export function splitNames({ oldName, newName, line }: FileHeader, hasBackslashes: boolean): Names {
  const given = [newName, oldName].flatMap((name) => name ?? []);
  const [first = [], second] = given.map((name) => partsOf(hasBackslashes ? name.replaceAll("\\", "/") : name, line));
  const areEqual = first.join("/") === second?.join("/");
  if (!second || areEqual) return { written: [first], shared: first, areEqual };

  let count = 0;
  while (count < Math.min(first.length, second.length) && first.at(-1 - count) === second.at(-1 - count)) count++;
  for (const parts of [first, second]) {
    // ../old/x is a file in another copy of the repo, but b/../x and /x are outside it.
    const inside = parts.slice(-1 - count);
    if (inside[0] === ".." || inside[0] === "") checkPath(inside.join("/"), line);
  }
  return { written: [first, second], shared: first.slice(first.length - count), areEqual };
}
