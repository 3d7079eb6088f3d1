import type { z } from "zod";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { Refusal } from "../../verdict/diagnostic.js";

const MOST_FAULTS = 5;
const LONGEST_FAULT = 200;

type Place = "address" | "query" | "body";

/** What a request says, once it has passed its route's schemas. */
export interface Input {
  readonly params: unknown;
  readonly query: unknown;
  readonly body: unknown;
}

export function parseInput(schema: z.ZodType | undefined, value: unknown, place: Place): unknown {
  if (schema === undefined) return undefined;
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  const faults = error.issues.slice(0, MOST_FAULTS).map(({ path, message }) => ({ path: path.join("."), message }));
  const listed = faults.map(({ path, message }) => (path ? `${path}: ${message}` : message).slice(0, LONGEST_FAULT));
  throw new Refusal("REQUEST_INVALID", `The request's ${place} is not valid. ${listed.join("; ")}.`, {
    hint: "/openapi.json describes each route.",
    path: faults[0]?.path.slice(0, LONGEST_FAULT) || place,
  });
}

/** Takes UTF-8 or UTF-16, with or without a byte order mark. No body counts as `{}`. */
export function parseBody(schema: z.ZodType, body: Uint8Array): unknown {
  return parseInput(schema, parseJson(body), "body");
}

function parseJson(body: Uint8Array): unknown {
  const text = decodeText(body)?.trim();
  if (text === undefined) throw new Refusal("JSON_MALFORMED", "The body is not text in UTF-8 or UTF-16.");
  try {
    return JSON.parse(text || "{}");
  } catch (error) {
    // The parser's message quotes the body.
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    throw new Refusal("JSON_MALFORMED", `The body is not JSON${position ? `, from character ${position} on` : ""}.`, {
      hint: "Check its quotes and commas. A shell may have taken the quotes away.",
    });
  }
}
