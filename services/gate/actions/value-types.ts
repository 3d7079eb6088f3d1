import { z } from "zod";
import { REASONS } from "../../../verifier-js/checks/verdict.js";
import { ISOLATIONS } from "../../../verifier-js/format/isolation.js";
import { TAGS } from "../../verdict/beliefs/belief.js";

export const ROLES = ["client", "agent", "reviewer", "operator", "worker", "service"] as const;
export type Role = (typeof ROLES)[number];

export const MAX_MONEY = 2n ** 256n - 1n;
export const MAX_NAME_LENGTH = 128;
export const MAX_ADDRESSES = 1000;

/** What an address or a digest is before it exists, as in the contract. */
export const NO_ADDRESS = `0x${"0".repeat(40)}`;
export const NO_DIGEST = "0".repeat(64);

function text(pattern: RegExp, error: string): z.ZodString {
  return z.string({ error }).regex(pattern, { error, abort: true });
}

function wholeNumber(what: string): z.ZodInt {
  const error = `${what} from 0 to 2^53 - 1`;
  return z.int({ error, abort: true }).min(0, { error });
}

function oneOf<const Word extends string>(...words: Word[]): z.ZodEnum<{ [Key in Word]: Key }> {
  return z.enum(words, { error: `one of ${words.join(", ")}` });
}

const MONEY = "an amount in the token's smallest unit: a decimal string below 2^256, with no leading zero";
const ADDRESSES = `a list of at most ${MAX_ADDRESSES} addresses`;
const address = text(/^0x[0-9a-f]{40}$/, "an address: a string of 0x and 40 lower-case hex digits");

/** The types of parameters and facts. Each value has one spelling, and each error completes "must be". */
export const VALUE_TYPES = {
  bool: z.boolean({ error: "true or false" }),
  int: wholeNumber("a whole number"),
  time: wholeNumber("a time in Unix seconds: a whole number"),
  money: text(/^(0|[1-9][0-9]{0,77})$/, MONEY).refine((amount) => BigInt(amount) <= MAX_MONEY, { error: MONEY }),
  digest: text(/^[0-9a-f]{64}$/, "a digest: a string of 64 lower-case hex digits"),
  address,
  addresses: z.array(address, { error: ADDRESSES }).max(MAX_ADDRESSES, { error: ADDRESSES }),
  name: text(
    new RegExp(`^[!-~]{1,${MAX_NAME_LENGTH}}$`),
    `a name: a string of 1 to ${MAX_NAME_LENGTH} printable ASCII characters without spaces`,
  ),
  role: oneOf(...ROLES),
  state: oneOf("none", "open", "claimed", "submitted", "judged", "held", "settled"),
  screening: oneOf("proven", "unproven", "not_admitted", "base_unstable"),
  tag: oneOf(...TAGS),
  isolation: oneOf(...ISOLATIONS),
  verdict: oneOf("NONE", "PASS", "FAIL", "INCONCLUSIVE"),
  reason: oneOf(...Object.keys(REASONS)),
  opinion: oneOf("agree", "disagree", "unsure"),
  hold: oneOf("none", "inconclusive", "dispute", "freeze", "untrusted_key"),
  outcome: oneOf("pay", "refund"),
  decision: oneOf("pay", "refund", "unwind"),
  source: oneOf("challenge", "reviewer", "operator"),
} as const;

export type TypeName = keyof typeof VALUE_TYPES;
export type Value = z.infer<(typeof VALUE_TYPES)[TypeName]>;

/** Names with their types. */
export type Fields = Readonly<Record<string, TypeName>>;
export type ValuesOf<Of extends Fields> = { readonly [Name in keyof Of]: z.infer<(typeof VALUE_TYPES)[Of[Name]]> };

export function schemaOf(fields: Fields): z.ZodType<Record<string, Value>> {
  const shape = Object.fromEntries(Object.entries(fields).map(([name, type]) => [name, VALUE_TYPES[type]]));
  return z.strictObject(shape, { error: "an object" });
}
