import type { z } from "zod";
import type { Diagnostic } from "../../verdict/diagnostic.js";
import { nearest } from "../../verdict/task/nearest.js";

export type Field = readonly (string | number)[];

/** A mistake in a value, and the way to it from the value's root. */
export interface Problem extends Diagnostic {
  readonly field: Field;
}

export type Parsed<Value> =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly problems: readonly Problem[] };

const MAX_PROBLEMS = 50;

export function problem(code: string, field: Field, message: string, hint: string): Problem {
  return { code, severity: "error", message, hint, field };
}

/** Quotes a name that came from outside, at a length that suits a message. */
export function quoted(name: string): string {
  return JSON.stringify(name.length > 80 ? `${name.slice(0, 80)}…` : name);
}

export function suggestion(typed: string, known: readonly string[]): string {
  const meant = nearest(typed, known);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  return known.length === 0 ? "Remove it." : `Use one of: ${known.join(", ")}.`;
}

/** Checks a value and mends nothing. Messages never quote a value, which might be a secret in the wrong place. */
export function parseStrictly<Value>(schema: z.ZodType<Value>, input: unknown, root: Field): Parsed<Value> {
  const parsed = schema.safeParse(input, { reportInput: true });
  if (parsed.success) return { ok: true, value: parsed.data };
  const explained = parsed.error.issues.slice(0, MAX_PROBLEMS).map((issue) => explain(issue, root));
  const all = explained.flat();
  // A misspelt name is also a missing one.
  const missing = (near: Field): string[] =>
    all
      .filter(({ code, field }) => code === "FIELD_MISSING" && String(field.slice(0, -1)) === String(near.slice(0, -1)))
      .map(({ field }) => String(field.at(-1)));
  const problems = all.map((each) => {
    const meant = each.code === "FIELD_UNKNOWN" ? nearest(String(each.field.at(-1)), missing(each.field)) : undefined;
    return meant === undefined ? each : { ...each, hint: `Did you mean "${meant}"?` };
  });
  const unknownFirst = (each: Problem): number => Number(each.code !== "FIELD_UNKNOWN");
  return { ok: false, problems: problems.sort((a, b) => unknownFirst(a) - unknownFirst(b)).slice(0, MAX_PROBLEMS) };
}

function explain(issue: z.core.$ZodIssue, root: Field): Problem[] {
  const field = [...root, ...issue.path.map((part) => (typeof part === "number" ? part : String(part)))];
  const name = field.join(".").slice(0, 200) || "The top level";
  if (issue.code === "unrecognized_keys") {
    return issue.keys
      .slice(0, MAX_PROBLEMS)
      .map((key) => problem("FIELD_UNKNOWN", [...field, key], `${name} has no field ${quoted(key)}.`, "Remove it."));
  }
  if (issue.input === undefined) {
    return [problem("FIELD_MISSING", field, `${name} is missing.`, `Add it: ${issue.message}.`)];
  }
  const needsQuotes = typeof issue.input === "number" && issue.message.includes("string");
  const hint = needsQuotes ? "Put it in quotes, or it is read as a number." : "Correct it: no value is converted.";
  return [problem("FIELD_INVALID", field, `${name} must be ${issue.message}.`, hint)];
}
