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

export function integer(minimum: number, maximum: number): Shape<number> {
  const fits = (value: unknown): boolean =>
    Number.isSafeInteger(value) && (value as number) >= minimum && (value as number) <= maximum;
  return scalar({ type: "integer", minimum, maximum }, `a whole number from ${minimum} to ${maximum}`, fits);
}

export const address = matching(/^0x[0-9a-f]{40}$/, "an address in lower case");

/** r, s and v. */
export const evmSignature = matching(/^[0-9a-f]{130}$/, "65 bytes in lower-case hex");

const AMOUNT = /^(?:0|[1-9][0-9]{0,77})$/;

/** Money, in the token's smallest unit. */
export const amount = scalar<string>(
  { type: "string", pattern: AMOUNT.source },
  "a decimal string below 2^256",
  (value) => typeof value === "string" && AMOUNT.test(value) && BigInt(value) < 2n ** 256n,
);

/** Text from an unsigned file that is hashed as UTF-8. An unpaired surrogate would give those bytes a second spelling. */
export function unicode(maxLength: number): Shape<string> {
  const { schema, fault } = text(maxLength);
  const unpaired = (value: unknown): boolean => /\p{Surrogate}/u.test(value as string);
  return {
    schema,
    fault: (value, path) => fault(value, path) ?? (unpaired(value) ? `${path} has an unpaired surrogate` : undefined),
  };
}
