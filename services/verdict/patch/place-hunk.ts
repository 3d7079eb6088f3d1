import type { Hunk, HunkLine } from "./file-change.js";
import type { Budget } from "./limits.js";
import { patchRefusal, quoted } from "./patch-refusal.js";
import type { TextFile } from "./text-file.js";
import { isBlank, withoutCr, withoutTrailingSpace } from "./trim.js";

export const oldSide = (hunk: Hunk): readonly HunkLine[] => without(hunk.lines, "+");
export const newSide = (hunk: Hunk): readonly HunkLine[] => without(hunk.lines, "-");

/** The largest hunks are new files, whose lines need no copy. */
function without(lines: readonly HunkLine[], other: "+" | "-"): readonly HunkLine[] {
  return lines.some(({ sign }) => sign === other) ? lines.filter(({ sign }) => sign !== other) : lines;
}

/** The index of the hunk's first line, by its own word. A hunk with no old lines names the line before it. */
export function statedStart({ stated }: Hunk): number | undefined {
  return stated && Math.max(0, stated.oldStart - (stated.oldCount === 0 ? 0 : 1));
}

/** The only differences that are forgiven are those made in transit: line ends, and trailing space that was trimmed. */
function isSameLine(inFile: string, inPatch: string): boolean {
  if (inFile === inPatch) return true;
  const bare = withoutCr(inPatch);
  return withoutCr(inFile) === bare || withoutTrailingSpace(inFile) === bare || (isBlank(bare) && isBlank(inFile));
}

/**
 * Where the hunk's old lines are, all of them: at its stated line, or else at the one place that has them.
 * `drift` is how far the hunk before it lay from its own stated line.
 */
export function placeHunk(file: TextFile, hunk: Hunk, drift: number, path: string, budget: Budget): number {
  const old = oldSide(hunk);
  const stated = statedStart(hunk);
  const place = { line: hunk.line, path };
  if (old.length === 0) {
    if (file.lines.length === 0) return 0;
    const isAtEnd = stated === file.lines.length || !hunk.lines.some((line) => line.unterminated);
    if (stated !== undefined && stated <= file.lines.length && hunk.countsAreRight && drift === 0 && isAtEnd)
      return stated;
    throw patchRefusal("PATCH_AMBIGUOUS", place, "the hunk has no context, and its line numbers cannot be relied on");
  }

  const matched = (lines: readonly HunkLine[], start: number): number => {
    const differing = lines.findIndex(({ text }, offset) => {
      const inFile = file.lines[start + offset];
      budget.step(1 + Math.max(text.length, inFile?.length ?? 0) / 64);
      return inFile === undefined || !isSameLine(inFile, text);
    });
    return differing === -1 ? lines.length : differing;
  };
  const endsFile = hunk.lines.some((line) => line.unterminated);
  const fits = (lines: readonly HunkLine[], start: number): boolean =>
    (!endsFile || start + lines.length === file.lines.length) && matched(lines, start) === lines.length;

  if (stated !== undefined && drift === 0 && fits(old, stated)) return stated;
  const possible = candidates(file, old);
  budget.step(possible.length);
  const starts = possible.filter((start) => fits(old, start));
  const expected = starts.filter((start) => stated !== undefined && (start === stated || start === stated + drift));
  const [start, rival] = expected.length > 0 ? expected : starts;
  if (start !== undefined && rival === undefined) return start;
  if (start !== undefined && rival !== undefined) {
    throw patchRefusal("PATCH_AMBIGUOUS", place, `the hunk fits both at line ${start + 1} and at line ${rival + 1}`);
  }

  const added = newSide(hunk);
  if (hunk.lines.some(({ sign }) => sign === "+") && candidates(file, added).some((at) => fits(added, at))) {
    throw patchRefusal(
      "PATCH_DOES_NOT_APPLY",
      place,
      "the file already has the hunk's result; the patch may be reversed",
    );
  }
  const near = [stated ?? 0, ...candidates(file, old.slice(0, 1)).slice(0, 100)];
  const best = near.reduce((a, b) => (matched(old, b) > matched(old, a) ? b : a));
  const offset = matched(old, best);
  const [wanted, found] = [old[offset], file.lines[best + offset]];
  if (!wanted)
    throw patchRefusal("PATCH_DOES_NOT_APPLY", place, "the hunk says that the file ends with it, but it goes on");
  const actual =
    found === undefined ? "the file ends before that" : `line ${best + offset + 1} of the file is ${quoted(found)}`;
  throw patchRefusal(
    "PATCH_DOES_NOT_APPLY",
    { line: wanted.line, path },
    `expected ${quoted(wanted.text)}, but ${actual}`,
  );
}

/** Where `lines` could start, going by the rarest of them. */
function candidates(file: TextFile, lines: readonly HunkLine[]): number[] {
  const found = lines.map(({ text }, offset) => ({ offset, places: file.placesOf(text) }));
  const { offset, places } = found.reduce((a, b) => (b.places.length < a.places.length ? b : a));
  return places.map((place) => place - offset).filter((start) => start >= 0);
}
