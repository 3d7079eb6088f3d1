export interface DiffLine {
  readonly kind: "file" | "note" | "hunk" | "context" | "added" | "removed";
  /** Without its sign. */
  readonly text: string;
  readonly before?: number;
  readonly after?: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Every line of a unified diff. It goes by each hunk's counts, so that code which looks like a header stays code. */
export function diffLines(diff: string): DiffLine[] {
  let [before, after, beforeLeft, afterLeft] = [0, 0, 0, 0];
  return diff
    .replace(/\n$/, "")
    .split("\n")
    .map((line): DiffLine => {
      const [sign, text] = [line[0], line.slice(1)];
      if (sign === "+" && afterLeft > 0) {
        afterLeft--;
        return { kind: "added", text, after: after++ };
      }
      if (sign === "-" && beforeLeft > 0) {
        beforeLeft--;
        return { kind: "removed", text, before: before++ };
      }
      if (sign === " " && beforeLeft > 0 && afterLeft > 0) {
        [beforeLeft, afterLeft] = [beforeLeft - 1, afterLeft - 1];
        return { kind: "context", text, before: before++, after: after++ };
      }
      const hunk = HUNK.exec(line);
      if (!hunk) return { kind: line.startsWith("diff ") ? "file" : "note", text: line };
      [before, beforeLeft, after, afterLeft] = [
        Number(hunk[1]),
        Number(hunk[2] ?? 1),
        Number(hunk[3]),
        Number(hunk[4] ?? 1),
      ];
      return { kind: "hunk", text: line };
    });
}
