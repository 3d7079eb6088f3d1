import { isUtf8 } from "node:buffer";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { Refusal } from "../diagnostic.js";
import { toUtf8 } from "../tree/to-utf8.js";
import { nearest } from "./nearest.js";
import { limitsSchema, settingsSchema } from "./settings-schema.js";
import type { TaskSettings } from "./task.js";

const FILE = "task.yaml";
const KEYS = Object.keys(settingsSchema.shape);
const LIMIT_KEYS = Object.keys(limitsSchema.shape);
const OTHER_NAMES: ReadonlyMap<string, string> = new Map([
  ["name", "title"],
  ["timeout", "seconds"],
  ["time", "seconds"],
  ["dependencies", "requirements"],
  ["deps", "requirements"],
  ["requires", "requirements"],
  ["testpaths", "repo_tests"],
]);

// Text copied from a web page or a chat, where the parser's own message would mislead.
const ODDITIES = [
  [/^```/m, "a Markdown fence"],
  [/[\u00a0\u202f]/, "a no-break space where YAML needs an ordinary one"],
] as const;

/** Parses `task.yaml`. A refusal gives the line of the first mistake. */
export function parseSettings(bytes: Uint8Array): TaskSettings {
  const text = decode(bytes);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: "failsafe", lineCounter, prettyErrors: false });
  const refuse = (offset: number, message: string, hint: string): Refusal => {
    const { line } = lineCounter.linePos(offset);
    return new Refusal("TASK_SETTINGS_INVALID", `${FILE}, line ${line || 1}: ${message}.`, { hint, path: FILE });
  };

  const [error] = document.errors;
  if (error?.code === "MULTIPLE_DOCS") throw refuse(error.pos[0], "a second document starts here", "Remove it.");
  const oddity =
    error && ODDITIES.map(([pattern, cause]) => ({ at: text.search(pattern), cause })).find(({ at }) => at !== -1);
  if (oddity) throw refuse(oddity.at, `this line has ${oddity.cause}`, "Retype it as plain YAML.");
  if (error)
    throw refuse(error.pos[0], error.message, 'Indent with spaces, and put quotes round text that holds ": ".');
  visit(document, {
    Alias(_, { range }) {
      throw refuse(range?.[0] ?? 0, "a value that starts with * is an alias", "Write the value out, in quotes.");
    },
    Pair(_, { key, value }) {
      if (!isScalar(key)) throw refuse(isNode(key) ? (key.range?.[0] ?? 0) : 0, "a name is expected", "Add one.");
      const isEmpty = isScalar(value) && value.type === "PLAIN" && /^(|~|null)$/i.test(String(value.value));
      return isEmpty && [...KEYS, ...LIMIT_KEYS].includes(String(key.value)) ? visit.REMOVE : undefined;
    },
  });

  const parsed = settingsSchema.safeParse(document.toJS() ?? {}, { reportInput: true });
  if (!parsed.success) throw refuse(...explain(parsed.error.issues, document));
  const { repo_tests: repoTests, limits, ...rest } = parsed.data;
  return {
    ...rest,
    ...(repoTests && { repoTests }),
    limits: {
      ...(limits.seconds !== undefined && { seconds: limits.seconds }),
      ...(limits.memory_mb !== undefined && { memoryMb: limits.memory_mb }),
    },
  };
}

function decode(bytes: Uint8Array): string {
  const utf8 = toUtf8(bytes)?.bytes;
  if (utf8 && isUtf8(utf8) && !utf8.includes(0)) return utf8.toString().replace(/\r+\n?/g, "\n");
  const details = { hint: "Save it as UTF-8.", path: FILE };
  throw new Refusal("TASK_SETTINGS_INVALID", `${FILE} is neither UTF-8 nor UTF-16 text.`, details);
}

function explain(issues: readonly z.core.$ZodIssue[], document: Document): [number, string, string] {
  // A misspelt key also shows as a missing one, and the misspelling is the better thing to report.
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) {
    const key = unknown.keys[0] ?? "";
    const map = document.getIn(unknown.path, true);
    const node = isMap(map) ? map.items.find((pair) => String(pair.key) === key)?.key : undefined;
    return [offsetOf(node), `there is no setting ${JSON.stringify(key)}`, suggest(key, unknown.path.length > 0)];
  }
  const { path = [], message = "", input } = issues[0] ?? {};
  const node = document.getIn(path, true) ?? document.getIn(path.slice(0, -1), true);
  const name = path.filter((part) => typeof part === "string").join(".") || "the file";
  const typed = typeof input === "string" || typeof input === "number" ? String(input) : undefined;
  const found = typed === undefined ? "" : ` (found ${JSON.stringify(typed.slice(0, 80))})`;
  return [offsetOf(node), `${name} ${message}${found}`, "Correct it. docs/tasks.md describes each setting."];
}

function offsetOf(node: unknown): number {
  return isNode(node) ? (node.range?.[0] ?? 0) : 0;
}

function suggest(key: string, underLimits: boolean): string {
  const meant = OTHER_NAMES.get(key) ?? nearest(key.replace(/^limits\./, ""), [...KEYS, ...LIMIT_KEYS]);
  if (meant === undefined) return `The settings here are ${(underLimits ? LIMIT_KEYS : KEYS).join(", ")}.`;
  if (LIMIT_KEYS.includes(meant) === underLimits) return `Did you mean "${meant}"?`;
  return `Did you mean "${meant}", ${underLimits ? "without indentation" : 'indented under "limits:"'}?`;
}
