import { isUtf8 } from "node:buffer";
import { Refusal } from "../../verdict/diagnostic.js";
import { toUtf8 } from "../../verdict/tree/to-utf8.js";
import { checkRowCount } from "./limits.js";
import { parsePythonJson } from "./parse-python-json.js";

type Parsed = { readonly value: unknown } | { readonly fault: string };

/** One entry of the file, not yet known to be a prediction. `place` finds it again, and `key` is its key in a map. */
export type Row = Parsed & { readonly place: string; readonly key?: string };

const FIELDS = ["instance_id", "model_name_or_path", "model_patch"];

/** Tells JSON Lines, a list and a map apart by their content, since files are often named for the wrong one. */
export function splitRows(input: Uint8Array): Row[] {
  const bytes = toUtf8(input)?.bytes;
  if (!bytes) throw malformed("it is UTF-16 text that is damaged or cut short");
  const whole = parse(bytes);
  if ("value" in whole) return rowsOfDocument(whole.value);

  const lines = rowsOfLines(bytes);
  // In a broken list, the last row can parse on its own. It must not be graded as if it were the whole file.
  const opensDocument = /^\s*(\[|\{\s*[\r\n])/.test(bytes.toString("latin1", 0, 4096));
  if (opensDocument && lines[0] && "fault" in lines[0]) throw malformed(`it ${whole.fault}`);
  return lines;
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function malformed(cause: string): Refusal {
  return new Refusal("PREDICTIONS_MALFORMED", `Cannot use the file of predictions: ${cause}.`, {
    hint: `Give one JSON object on each line, a list of them, or a map from id to object. Each has ${FIELDS.join(", ")}.`,
  });
}

function rowsOfDocument(document: unknown): Row[] {
  if (Array.isArray(document)) {
    checkRowCount(document.length);
    return document.map((value: unknown, at) => ({ place: `item ${at + 1}`, value }));
  }
  if (!isRecord(document) || FIELDS.some((field) => field in document)) return [{ place: "line 1", value: document }];
  const keys = Object.keys(document);
  checkRowCount(keys.length);
  return keys.map((key) => ({ place: `key ${JSON.stringify(key.slice(0, 100))}`, key, value: document[key] }));
}

function rowsOfLines(bytes: Buffer): Row[] {
  // Latin-1 keeps every byte, so that bad UTF-8 spoils only its own line.
  const text = bytes.toString("latin1");
  const lineEnd = text.includes("\n") ? "\n" : "\r";
  const lines: { place: string; line: string }[] = [];
  for (let [start, number] = [0, 1]; start < text.length; number++) {
    const end = (text.indexOf(lineEnd, start) + 1 || text.length + 1) - 1;
    // Files that were joined together each bring their own byte-order mark.
    const line = text.slice(start, end).replace(/^\xef\xbb\xbf/, "");
    if (line.trim() !== "") checkRowCount(lines.push({ place: `line ${number}`, line }));
    start = end + 1;
  }
  return lines.map(({ place, line }) => ({ place, ...parse(Buffer.from(line, "latin1")) }));
}

function parse(bytes: Buffer): Parsed {
  if (!isUtf8(bytes)) return { fault: "is not UTF-8 text" };
  try {
    return { value: parsePythonJson(bytes.toString().trim()) };
  } catch (error) {
    return { fault: `is not valid JSON (${(error as Error).message.replace(/\s+/g, " ")})` };
  }
}
