import { toUtf8 } from "../tree/to-utf8.js";
import type { Tree } from "../tree/tree.js";

const WORD = /[\p{L}\p{N}]+/gu;
const NAME = /\.?[\p{L}_][\p{L}\p{N}_]*/gu;
/** A line on which a word may be new to its function although the file has it elsewhere. */
const SIGNATURE_OR_TEXT = /\bdef\b|["']|,\s*(?:#.*)?$|^\w+(?:=|: )|\w=\S*\)(?::| ->)/;
const SYNTAX = new Set(
  "and as assert class def else for from if import in is lambda none not or raise return self with".split(" "),
);

/**
 * A look at lines and words that spares most tasks a sandbox: false only if the reference brings in no word that the
 * hidden files' own lines have. `fixed` holds the modules that the reference writes.
 */
export function mayIntroduce({ repo, hidden }: { repo: Tree; hidden: Tree }, fixed: Tree): boolean {
  const introduced = new Set([...fixed.keys()].flatMap((path) => introducedIn(path, repo, fixed)).flatMap(wordsOf));
  const isWanted = (word: string): boolean => {
    if (SYNTAX.has(word)) return false;
    // A test may ask for a word's stem.
    return introduced.has(word) || (word.length > 4 && [...introduced].some((one) => one.startsWith(word)));
  };
  return [...hidden.keys()].some((path) => {
    const own = without(linesOf(hidden, path), linesOf(repo, path));
    return [...new Set(own.flatMap((line) => [...wordsOf(line), ...wordsOf(asMatched(line))]))].some(isWanted);
  });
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
  const content = tree.get(path)?.content ?? Buffer.alloc(0);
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
