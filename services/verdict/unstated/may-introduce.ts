import { MIB } from "../tree/limits.js";
import { toUtf8 } from "../tree/to-utf8.js";
import type { Tree } from "../tree/tree.js";

/** As in `fixbond_bridge.unstated`: each character of a script without spaces is a word, and a huge file has none. */
const WORD = /[\u0e00-\u0e7f\u3040-\u9fff]|[^\P{L}\u0e00-\u0e7f\u3040-\u9fff]+/gu;
const MOST_BYTES = MIB;
const NAME = /\.?[\p{L}_][\p{L}\p{N}_]*/gu;
/** A line on which a word may be new to its function although the file has it elsewhere. */
const SIGNATURE_OR_TEXT = /\bdef\b|["']|,\s*(?:#.*)?$|^\w+(?:=|: )|\w=\S{0,80}\)(?::| ->)/;
const SYNTAX = new Set(
  "and as assert class def else for from if import in is lambda none not or raise return self with".split(" "),
);

/**
 * A look at lines and words that spares most tasks a sandbox: false only if the reference brings in no word that the
 * hidden files' own lines have. `fixed` holds the modules that the reference writes.
 */
export function mayIntroduce({ repo, hidden }: { repo: Tree; hidden: Tree }, fixed: Tree): boolean {
  const words = [...fixed.keys()].flatMap((path) => introducedIn(path, repo, fixed)).flatMap(wordsOf);
  const introduced = new Set([...new Set(words)].filter((word) => !SYNTAX.has(word)).flatMap(withStems));
  if (introduced.size === 0) return false;
  return [...hidden.keys()].some((path) =>
    without(linesOf(hidden, path), linesOf(repo, path)).some((line) =>
      wordsOf(`${line} ${asMatched(line)}`).some((word) => introduced.has(word)),
    ),
  );
}

/** A test may ask for only the start of a word. */
function withStems(word: string): string[] {
  return [word, ...Array.from({ length: Math.min(word.length, 20) - 5 }, (_, more) => word.slice(0, 5 + more))];
}

function introducedIn(path: string, repo: Tree, fixed: Tree): string[] {
  const [before, after] = [linesOf(repo, path), linesOf(fixed, path)];
  const telling = (lines: string[]): string[] => namesOf(lines.filter((line) => SIGNATURE_OR_TEXT.test(line)));
  return [
    ...(repo.has(path) ? [] : [path.replace(/\.py$/, "")]),
    ...without(namesOf(after), namesOf(before)),
    ...without(telling(without(after, before)), telling(without(before, after))),
  ];
}

function linesOf(tree: Tree, path: string): string[] {
  const content = tree.get(path)?.content;
  if (content === undefined || content.length > MOST_BYTES) return [];
  return (toUtf8(content)?.bytes.toString() ?? "").split(/[\r\n]+/).map((line) => line.trim());
}

function namesOf(lines: readonly string[]): string[] {
  return lines.flatMap((line) => line.match(NAME) ?? []);
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** As a regular expression would read it: without its escapes, and with one letter for `[Aa]`. */
function asMatched(line: string): string {
  return line.replace(/\\\w/g, " ").replace(/\[(\w)\1\]/gi, "$1");
}

function without(items: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}
