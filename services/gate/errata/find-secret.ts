import { posix } from "node:path";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import type { Task } from "../../verdict/task/task.js";
import type { Tree } from "../../verdict/tree/tree.js";
import type { SealedTask } from "../tasks/interfaces.js";

/** As many as `split(100, 3`. Fewer in a row are common to any two texts. */
const QUOTE_TOKENS = 5;

/** One word that nobody writes by chance: a long one with an underscore, or with a digit. */
const DISTINCTIVE = /^(?=.{8})(?=.*[_\d])/;

/**
 * Whether a text names a hidden test, or quotes what only the hidden tests or the known fixes say. Case, spacing and
 * quotation marks make no difference. This stops a slip: whoever means to give a test away can put it in other words.
 */
export function findSecret(text: string, { task, seal }: SealedTask): "name" | "quote" | undefined {
  const said = spaced(text);
  if (namesOf(seal.tests.hidden, task.hidden).some((name) => said.includes(name))) return "name";

  const tokens = [...tokensOf(text)];
  const vocabulary = new Set(tokens);
  const phrases = new Set(phrasesOf(tokens, vocabulary));
  const phrasesIn = (source: string): Iterable<string> => phrasesOf(tokensOf(source), vocabulary);
  const quoted = new Set<string>();
  for (const secret of [...textsOf(task.hidden), ...fixesOf(task)]) {
    for (const phrase of phrasesIn(secret)) if (phrases.has(phrase)) quoted.add(phrase);
  }
  if (quoted.size === 0) return undefined;
  // A hidden file repeats the repo's own tests, and a patch its context. Every agent has seen those.
  for (const shown of [textOf(task.bugReport), task.settings.title, ...task.repo.keys(), ...textsOf(task.repo)]) {
    for (const phrase of phrasesIn(shown)) quoted.delete(phrase);
    if (quoted.size === 0) return undefined;
  }
  return "quote";
}

/** Even a name that the repo also has is secret here, since it tells which tests are the hidden ones. */
function namesOf(ids: readonly string[], hidden: Tree): string[] {
  const tests = ids.flatMap((id) => id.replace(/\[.*/s, "").split("::").slice(1));
  const files = [...hidden.keys()].map((path) => posix.basename(path)).filter((name) => name.includes("."));
  const modules = ids.map((id) => posix.parse(id.split("::")[0] ?? "").name);
  return [...new Set([...tests, ...files, ...modules])].map(spaced).filter((name) => !/^ (tests?)? $/.test(name));
}

function fold(text: string): string {
  return text.normalize("NFKC").replace(/\p{Cf}/gu, "");
}

/** Words between single spaces, so that `test_odd_cents`, `TestOddCents` and "test odd cents" are one name. */
function spaced(text: string): string {
  const parted = fold(text).replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return ` ${(parted.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;
}

function* tokensOf(text: string): Generator<string> {
  for (const [token] of fold(text).matchAll(/[\p{L}\p{N}_]+|[^\s"'`\p{Pi}\p{Pf}]/gu)) yield token.toLowerCase();
}

/** The runs of tokens, and the single ones, that would count as a quote. Only those within `vocabulary` are made. */
function* phrasesOf(tokens: Iterable<string>, vocabulary: ReadonlySet<string>): Generator<string> {
  let run: string[] = [];
  for (const token of tokens) {
    run = vocabulary.has(token) ? [...run, token].slice(-QUOTE_TOKENS) : [];
    if (run.length > 0 && DISTINCTIVE.test(token)) yield token;
    if (run.length === QUOTE_TOKENS && run.filter((one) => /[\p{L}\p{N}]/u.test(one)).length > 1) yield run.join(" ");
  }
}

function textOf(content: Uint8Array): string {
  return decodeText(content) ?? Buffer.from(content).toString("latin1");
}

function textsOf(tree: Tree = new Map()): string[] {
  return [...tree.values()].map(({ content }) => textOf(content));
}

/** The client's patches as code, so that a quote is found across their lines. */
function fixesOf({ reference, alternatives, wrong }: Task): string[] {
  const patches = [
    ...(reference ? [textOf(reference)] : []),
    ...[alternatives, wrong].flatMap((tree) => textsOf(tree)),
  ];
  return patches.map((patch) => patch.replace(/^[+-]/gm, ""));
}
