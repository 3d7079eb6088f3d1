import { Rejection } from "../rejection.js";

export const MAX_DEPTH = 32;

/** `JSON.parse`, but refusing deep nesting and repeated member names. `what` starts a sentence. */
export function parseJson(text: string, what: string): unknown {
  const { depth, colons } = survey(text);
  if (depth > MAX_DEPTH) throw new Rejection("JSON_TOO_DEEP", `${what} is nested over ${MAX_DEPTH} levels deep.`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Rejection("JSON_INVALID", `${what} is not valid JSON${syntaxCause(text, String(error))}.`);
  }
  // Valid JSON has one colon outside strings for each member, and the parser drops a member only if it repeats a name.
  if (countMembers(value) !== colons) {
    throw new Rejection("JSON_DUPLICATE_KEY", `${what} has an object that uses one name twice.`);
  }
  return value;
}

/** The parser's own message is not passed on: it quotes the input, which might be a secret file given by mistake. */
function syntaxCause(text: string, parserMessage: string): string {
  const content = text.trim();
  if (content === "") return ": it is empty";
  const closer = /^\[\s*(?:\{|$)/.test(content) ? "]" : content.startsWith("{") ? "}" : undefined;
  if (!closer) return ": it has other text, such as a code fence or a comment, where { should open it";
  if (!content.endsWith(closer)) return `: it is cut short, or has other text after its last ${closer}`;
  const position = / JSON at position (\d+)/.exec(parserMessage)?.[1];
  return position === undefined ? "" : ` at line ${text.slice(0, Number(position)).split("\n").length}`;
}

function survey(text: string): { depth: number; colons: number } {
  let [open, depth, colons, inString] = [0, 0, 0, false];
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (char === '"') inString = !inString;
    else if (inString) index += char === "\\" ? 1 : 0;
    else if (char === "[" || char === "{") depth = Math.max(depth, ++open);
    else if (char === "]" || char === "}") open--;
    else if (char === ":") colons++;
  }
  return { depth, colons };
}

function countMembers(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const children = Object.values(value);
  return children.reduce<number>((sum, child) => sum + countMembers(child), Array.isArray(value) ? 0 : children.length);
}
