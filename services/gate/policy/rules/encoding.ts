// Rules only test strings for equality, so Z3 can see each string type as a range of integers. Every mapping here is
// one to one and onto: a proof covers exactly the values that the schema admits, and a counterexample is one of them.
import { MAX_MONEY, MAX_NAME_LENGTH, type TypeName, VALUE_TYPES } from "../../actions/value-types.js";

export type Scalar = Exclude<TypeName, "bool" | "addresses">;

interface Encoding {
  /** The range starts at 0. */
  readonly max: bigint;
  encode(value: string | number): bigint;
  decode(code: bigint): string | number;
}

const whole: Encoding = { max: BigInt(Number.MAX_SAFE_INTEGER), encode: BigInt, decode: Number };

function hex(prefix: string, digits: number): Encoding {
  return {
    max: 16n ** BigInt(digits) - 1n,
    encode: (value) => BigInt(`0x${String(value).slice(prefix.length)}`),
    decode: (code) => prefix + code.toString(16).padStart(digits, "0"),
  };
}

function words({ options }: { readonly options: readonly string[] }): Encoding {
  return {
    max: BigInt(options.length - 1),
    encode: (value) => BigInt(options.indexOf(String(value))),
    decode: (code) => String(options[Number(code)]),
  };
}

// Bijective numeration, with the 94 printable characters as digits. It starts at "a" to keep counterexamples readable.
const PRINTABLE = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + ((index + 64) % 94))).join("");

function encodeName(name: string | number): bigint {
  return [...String(name)].reduce((code, char) => code * 94n + BigInt(PRINTABLE.indexOf(char) + 1), 0n) - 1n;
}

function decodeName(code: bigint): string {
  return (code < 94n ? "" : decodeName(code / 94n - 1n)) + PRINTABLE.charAt(Number(code % 94n));
}

export const ENCODINGS: Readonly<Record<Scalar, Encoding>> = {
  int: whole,
  time: whole,
  money: { max: MAX_MONEY, encode: BigInt, decode: String },
  digest: hex("", 64),
  address: hex("0x", 40),
  name: { max: encodeName(PRINTABLE.slice(-1).repeat(MAX_NAME_LENGTH)), encode: encodeName, decode: decodeName },
  role: words(VALUE_TYPES.role),
  state: words(VALUE_TYPES.state),
  hold: words(VALUE_TYPES.hold),
  screening: words(VALUE_TYPES.screening),
  tag: words(VALUE_TYPES.tag),
  isolation: words(VALUE_TYPES.isolation),
  verdict: words(VALUE_TYPES.verdict),
  reason: words(VALUE_TYPES.reason),
  opinion: words(VALUE_TYPES.opinion),
  outcome: words(VALUE_TYPES.outcome),
  decision: words(VALUE_TYPES.decision),
  source: words(VALUE_TYPES.source),
};
