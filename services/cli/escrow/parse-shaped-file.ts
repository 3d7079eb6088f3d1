import { type FileContent, readJsonFile } from "../../../verifier-js/encoding/read-json-file.js";
import type { Shape } from "../../../verifier-js/format/shape.js";
import { Rejection } from "../../../verifier-js/rejection.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** JSON of a given shape, however an editor or a shell saved it. */
export function parseShapedFile<T>(
  content: FileContent,
  shape: Shape<T>,
  { what, code, ...details }: { what: string; code: string; hint: string; path: string },
): T {
  let value: unknown;
  try {
    value = readJsonFile(content, what);
  } catch (error) {
    throw error instanceof Rejection ? new Refusal(code, error.message, details) : error;
  }
  const fault = shape.fault(value, "$");
  if (fault !== undefined) throw new Refusal(code, `${what} is malformed: ${fault}.`, details);
  return value as T;
}
