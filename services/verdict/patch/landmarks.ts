import type { Cursor } from "./cursor.js";

/** If a file's header starts at that line, the indentation or quoting before it. */
export function headerMargin(cursor: Cursor, ahead = 0): string | undefined {
  const [, margin, start] = /^([ \t>]{0,32})(diff --git |--- )/.exec(cursor.prose(ahead) ?? "") ?? [];
  return start === "--- " && !cursor.prose(ahead + 1)?.startsWith(`${margin}+++ `) ? undefined : margin;
}

/** A Markdown fence: its backticks or tildes, and the word after them. */
export function fenceAt(line: string): { marks: string; tag: string } | undefined {
  const [, marks, tag = ""] = /^[ \t>]{0,32}(`{3,32}|~{3,32})([^`]{0,200})$/.exec(line) ?? [];
  return marks === undefined ? undefined : { marks, tag: tag.trim().toLowerCase() };
}

/** The first line of a commit, as `git format-patch`, `git show` or a mail program writes it. */
export function startsCommit(line: string): boolean {
  return /^(From \S+ +\w{3} \w{3} +\d|commit [0-9a-f]{7,64}( |$)|Subject: \[.{0,80}PATCH)/.test(line);
}

/** A mail's signature, or the end of its attachment. Either could also be a removed line. */
export function endsMail(cursor: Cursor, ahead: number, inMail: boolean): boolean {
  const line = cursor.syntax(ahead);
  if (inMail && /^-{14}\w[-\w.]{0,80}--$/.test(line)) {
    const next = [1, 2, 3, 4].map((offset) => cursor.syntax(ahead + offset)).find((text) => text !== "");
    return next === undefined || startsCommit(next);
  }
  if (line !== "-- " && line !== "--") return false;
  const next = cursor.syntax(ahead + 1);
  return /^\d+\.\d+/.test(next) || (inMail && /^(?![-+ @\\]|diff )./.test(next));
}

/** A line that may be an item of a Markdown list, or a rule, and not a removal. */
export function isBullet(line: string): boolean {
  return /^(- [^ \t]|-{3,80}$)/.test(line);
}
