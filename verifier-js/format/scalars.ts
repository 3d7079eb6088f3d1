import { scalar, type Shape } from "./shape.js";

export const anyString = scalar<string>({ type: "string" }, "a string", (value) => typeof value === "string");

export const boolean = scalar<boolean>({ type: "boolean" }, "true or false", (value) => typeof value === "boolean");

export const count = scalar<number>(
  { type: "integer", minimum: 0, maximum: Number.MAX_SAFE_INTEGER },
  "a whole number",
  (value) => Number.isSafeInteger(value) && (value as number) >= 0,
);

/** The length is in code points, as in JSON Schema. */
export function text(maxLength: number): Shape<string> {
  const fits = (value: unknown): boolean => typeof value === "string" && [...value].length <= maxLength;
  return scalar({ type: "string", maxLength }, `a string of at most ${maxLength} characters`, fits);
}

export function matching(pattern: RegExp, expected: string): Shape<string> {
  const matches = (value: unknown): boolean => typeof value === "string" && pattern.test(value);
  return scalar({ type: "string", pattern: pattern.source }, expected, matches);
}

export function oneOf<const T extends string>(...values: T[]): Shape<T> {
  return scalar({ enum: values }, values.join(" or "), (value) => values.includes(value as T));
}

export const digest = matching(/^[0-9a-f]{64}$/, "64 lower-case hex digits");

const TIME = /^[2-9][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$/;

/** Times have one spelling and a fixed width, so they compare as strings. */
export const time = scalar<string>(
  { type: "string", pattern: TIME.source },
  "a time such as 2030-01-31T12:00:00Z",
  (value) => {
    if (typeof value !== "string" || !TIME.test(value)) return false;
    // Date rolls 30 February over into March, so the text has to survive the round trip.
    const date = new Date(value);
    return !Number.isNaN(date.getTime()) && formatTime(date) === value;
  },
);

export function formatTime(date: Date): string {
  return date.toISOString().replace(/\.\d+Z$/, "Z");
}
