import { isUtf8 } from "node:buffer";
import { patchRefusal, quoted } from "./patch-refusal.js";
import { withoutTrailingSpace } from "./trim.js";

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const QUOTED = /^"(?:[^"\\]|\\.)*"/s;

/** A file's name as git and diff write it: plain, or in quotes with C escapes. */
export function parseName(written: string, line: number): string {
  const text =
    QUOTED.exec(written)?.[0] === written
      ? written.slice(1, -1).replace(/\\([0-3][0-7]{2}|.)/gs, (_, escape: string) => {
          return escape.length === 3 ? String.fromCharCode(parseInt(escape, 8)) : (ESCAPES[escape] ?? escape);
        })
      : written;
  const bytes = Buffer.from(text, "latin1");
  if (!isUtf8(bytes)) throw patchRefusal("PATCH_UNSAFE_PATH", { line }, `the name ${quoted(text)} is not UTF-8`);
  return bytes.toString();
}

interface Label {
  /** Undefined where the line says that there is no file. */
  readonly name: string | undefined;
  readonly isEpoch: boolean;
}

/** What follows `--- ` and `+++ `. A name such as a/dev/null is a slip for /dev/null, unless it has to be a file. */
export function parseLabels(labels: readonly string[], isMove: boolean, line: number): Label[] {
  const lenient = labels.map((label) => parseLabel(label, /^(([ab]\/)?\/?dev\/null|nul)$/i, line));
  if (!isMove && lenient.some(({ name }) => name !== undefined)) return lenient;
  return labels.map((label) => parseLabel(label, /^\/dev\/null$/, line));
}

function parseLabel(label: string, noFile: RegExp, line: number): Label {
  // Copying from a terminal turns the tab before the date into spaces.
  const date = label.search(/ (\d{4}-\d\d-\d\d[ T]\d\d:|\w{3} \w{3} [ \d]\d \d\d:|\([a-z][\w ]{0,30}\)$)/);
  const written =
    QUOTED.exec(label)?.[0] ??
    (label.includes("\t")
      ? label.slice(0, label.indexOf("\t"))
      : withoutTrailingSpace(date === -1 ? label : label.slice(0, date)));
  const rest = label.slice(written.length);
  const isAbsent = noFile.test(written) || rest.includes("(nonexistent)");
  const isEpoch = /1970-01-01|1969-12-31|(Jan {1,2}0?1 .{8} 1970|Dec 31 .{8} 1969)/.test(rest);
  return { name: isAbsent ? undefined : parseName(written, line), isEpoch };
}

/** The two names after `diff --git `, if they can be told apart: names with spaces are not quoted. */
export function parseGitNames(text: string, line: number): [string, string] | undefined {
  const spaces = [...text.matchAll(/ /g)].map(({ index }) => index);
  const halves = (at: number): [string, string] => [text.slice(0, at), text.slice(at + 1)];
  const withoutPrefix = (name: string): string => name.slice(name.indexOf("/") + 1);
  const divider =
    QUOTED.exec(text)?.[0].length ??
    spaces.find((at) => {
      const [left, right] = halves(at);
      return withoutPrefix(left) === withoutPrefix(right);
    }) ??
    [spaces, spaces.filter((at) => /^ ("|b\/)/.test(text.slice(at, at + 3)))].find(({ length }) => length === 1)?.[0];
  if (divider === undefined) return undefined;
  const [left, right] = halves(divider);
  return [parseName(left, line), parseName(right, line)];
}
