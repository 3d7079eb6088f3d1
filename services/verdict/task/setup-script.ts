/** A literal in setup.py. A dict is a Map, a call is the Map of its arguments, and anything computed is undefined. */
export type Literal = string | readonly Literal[] | ReadonlyMap<string, Literal> | undefined;

const TOKEN = /#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[\w.]+|[=!<>]=|\S/g;
const MOST_CHARACTERS = 200_000;
const MOST_DEPTH = 20;

/** The keyword arguments of `setup(...)`, as far as they are literals or names of literals. Nothing is executed. */
export function setupArguments(source: string): ReadonlyMap<string, Literal> {
  const tokens = (source.slice(0, MOST_CHARACTERS).match(TOKEN) ?? []).filter((token) => !token.startsWith("#"));
  const names = new Map<string, Literal>();
  let at = 0;

  const value = (depth: number): Literal => {
    const token = tokens[at++] ?? "";
    if (depth > MOST_DEPTH) return undefined;
    if (/^["']/.test(token)) return token.replace(/^("""|'''|["'])([^]*)\1$/, "$2");
    if (token === "[" || token === "(") return [...items(depth).values()];
    if (token === "{") return items(depth);
    if (tokens[at] !== "(") return names.get(token);
    at++;
    return items(depth);
  };

  /** Reads up to the closing bracket. Items without a key are numbered. */
  const items = (depth: number): Map<string, Literal> => {
    const found = new Map<string, Literal>();
    while (at < tokens.length && !/^[)\]}]$/.test(tokens[at] ?? "")) {
      const start = at;
      let key = String(found.size);
      if (tokens[at + 1] === "=" || tokens[at + 1] === ":") {
        key = (tokens[at] ?? "").replace(/^["']|["']$/g, "");
        at += 2;
      }
      let item = value(depth + 1);
      // More before the comma makes it an expression, whose value is unknown.
      while (at < tokens.length && !/^[,)\]}]$/.test(tokens[at] ?? "")) {
        value(depth + 1);
        item = undefined;
      }
      if (tokens[start] === "*")
        for (const pair of literalEntries(names.get(tokens[start + 2] ?? ""))) found.set(...pair);
      else found.set(key, item);
      if (tokens[at] === ",") at++;
    }
    at++;
    return found;
  };

  while (at < tokens.length) {
    const token = tokens[at++] ?? "";
    if (/(^|\.)setup$/.test(token) && tokens[at] === "(" && tokens[at - 2] !== "def") {
      at++;
      return items(0);
    }
    if (tokens[at] === "=") {
      at++;
      const assigned = value(0);
      names.set(token, /^([+%]|\.\w+)$/.test(tokens[at] ?? "") ? undefined : assigned);
    }
  }
  return new Map();
}

export function literalEntries(literal: Literal): [string, Literal][] {
  return literal instanceof Map ? [...(literal as ReadonlyMap<string, Literal>)] : [];
}
