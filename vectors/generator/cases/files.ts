import { edit } from "../edit.js";
import { RECEIPT } from "../receipts.js";
import { type Vector, vector } from "../vector.js";

const text = JSON.stringify(RECEIPT);
const pretty = JSON.stringify(RECEIPT, null, "\t");
const littleEndian = (value: string): Buffer => Buffer.from(value, "utf16le");
const bigEndian = (value: string): Buffer => littleEndian(value).swap16();
const nested = (depth: number): string => "[".repeat(depth) + "]".repeat(depth);
const withMember = (member: string): string => `{${member},${text.slice(1)}`;
const spliced = (...bytes: number[]): Buffer => Buffer.from([0x22, ...bytes, 0x22]);

const SAME_CONTENT = {
  "pretty-printed": pretty,
  crlf: `${pretty.replaceAll("\n", "\r\n")}\r\n`,
  "utf8-bom": `\ufeff${text}`,
  "utf16le-bom": littleEndian(`\ufeff${pretty}`),
  "utf16be-bom": bigEndian(`\ufeff${text}`),
  utf16le: littleEndian(text),
  utf16be: bigEndian(text),
  reordered: JSON.stringify({ keyList: RECEIPT.keyList, envelope: RECEIPT.envelope }),
  escaped: text.replaceAll("/", "\\/").replaceAll("=", "\\u003D").replace("envelope", "\\u0065nvelope"),
};

const NOT_TEXT = {
  latin1: spliced(0xe9),
  overlong: spliced(0xc0, 0xaf),
  "utf8-surrogate": spliced(0xed, 0xa0, 0x80),
  "utf16-odd-length": littleEndian(text).subarray(0, -1),
  "utf16-lone-surrogate": bigEndian('"\ud800"'),
  "before-depth": Buffer.concat([Buffer.from(nested(40)), spliced(0xff)]),
};

const NOT_JSON = {
  empty: "",
  truncated: text.slice(0, -1),
  "trailing-text": `${text}{}`,
  "trailing-comma": `${text.slice(0, -1)},}`,
  comment: `/* note */${text}`,
  "two-boms": `\ufeff\ufeff${text}`,
  "form-feed": `\f${text}`,
  "raw-tab": '"\t"',
  nan: "[NaN]",
  infinity: "[-Infinity]",
  "leading-zero": "[01]",
  "arabic-digit": "[1\u0661]",
  "bad-escape": '"\\u+123"',
  utf32: Buffer.from([0xff, 0xfe, 0, 0, 0x31, 0, 0, 0]),
  "before-duplicate": '[{"a":1,"a":2},',
  "depth-below-zero": `]]${"[".repeat(34)}`,
};

const REPEATS = {
  envelope: withMember(`"envelope":${JSON.stringify(RECEIPT.envelope)}`),
  payload: text.replace('"payload":', '"payload":"","payload":'),
  escaped: withMember('"\\u0065nvelope":null'),
  "surrogate-pair": '{"\u{1f41b}":1,"\\ud83d\\udc1b":2}',
  proto: '{"__proto__":1,"__proto__":2}',
};

const { keyid, sig } = RECEIPT.envelope.signatures[0];

const NOT_RECEIPTS = {
  null: "null",
  array: `[${text}]`,
  "depth-32": nested(32),
  "brackets-in-string": `"\\"${"[".repeat(40)}"`,
  "long-number": `[${"9".repeat(5000)},1e999999]`,
  "escaped-lone-surrogate": '"\\ud800"',
  "names-not-normalised": '{"\u00e9":1,"e\u0301":2}',
  "bare-envelope": RECEIPT.envelope,
  "no-key-list": edit(RECEIPT, { keyList: undefined }),
  "extra-member": edit(RECEIPT, { verdict: "PASS" }),
  "extra-proto": withMember('"__proto__":{}'),
  "extra-in-envelope": edit(RECEIPT, { "envelope.note": "" }),
  "extra-in-signature": edit(RECEIPT, { "keyList.signatures.0.note": "" }),
  "no-signature": edit(RECEIPT, { "envelope.signatures": [] }),
  "two-signatures": edit(RECEIPT, { "envelope.signatures.1": { keyid, sig } }),
  "no-keyid": edit(RECEIPT, { "envelope.signatures.0.keyid": undefined }),
  "keyid-upper-case": edit(RECEIPT, { "envelope.signatures.0.keyid": keyid.toUpperCase() }),
  "keyid-line-feed": edit(RECEIPT, { "envelope.signatures.0.keyid": `${keyid}\n` }),
  "payload-not-string": edit(RECEIPT, { "envelope.payload": 1 }),
  "journal-null": edit(RECEIPT, { journal: null }),
};

const NOT_BASE64 = {
  unpadded: sig.slice(0, -2),
  "extra-padding": `${sig}=`,
  // The last digit of 64 bytes has four unused bits, and the next character sets one of them.
  "unused-bits": `${sig.slice(0, -3)}${String.fromCharCode(sig.charCodeAt(sig.length - 3) + 1)}==`,
  "line-feed": `${sig}\n`,
  "url-alphabet": `-_${sig.slice(2)}`,
  "not-ascii": `é${sig.slice(1)}`,
};

function each(prefix: string, code: Vector["code"], receipts: Record<string, Vector["receipt"]>): Vector[] {
  return Object.entries(receipts).map(([name, receipt]) => vector(`${prefix}-${name}`, code, receipt));
}

export const fileCases: Vector[] = [
  ...each("saved", "valid", SAME_CONTENT).map((saved) => ({ ...saved, sameAs: RECEIPT })),
  vector("size-at-limit", "valid", RECEIPT, { padTo: 1024 * 1024 }),
  vector("size-over-limit", "INPUT_TOO_LARGE", RECEIPT, { padTo: 1024 * 1024 + 1 }),
  ...each("encoding", "ENCODING_INVALID", NOT_TEXT),
  ...each("depth", "JSON_TOO_DEEP", { 33: nested(33), "before-syntax": `x${"{".repeat(33)}` }),
  ...each("json", "JSON_INVALID", NOT_JSON),
  ...each("duplicate", "JSON_DUPLICATE_KEY", REPEATS),
  ...each("file", "RECEIPT_MALFORMED", NOT_RECEIPTS),
  ...Object.entries(NOT_BASE64).map(([name, bad]) =>
    vector(`base64-${name}`, "BASE64_INVALID", edit(RECEIPT, { "envelope.signatures.0.sig": bad })),
  ),
  vector("base64-payload", "BASE64_INVALID", edit(RECEIPT, { "envelope.payload": ` ${RECEIPT.envelope.payload}` })),
  vector("base64-key-list", "BASE64_INVALID", edit(RECEIPT, { "keyList.payload": "*" }), { development: null }),
  vector("type-altered", "PAYLOAD_TYPE_WRONG", edit(RECEIPT, { "envelope.payloadType": "application/json" })),
  vector("type-list-as-statement", "PAYLOAD_TYPE_WRONG", { ...RECEIPT, envelope: RECEIPT.keyList }),
  vector(
    "type-statement-as-list",
    "PAYLOAD_TYPE_WRONG",
    { ...RECEIPT, keyList: RECEIPT.envelope },
    { development: null },
  ),
];
