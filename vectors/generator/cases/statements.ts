import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { altered, edit, leaves } from "../edit.js";
import { RECEIPT, saying, signed, STATEMENT } from "../receipts.js";
import { type Vector, vector } from "../vector.js";

const canonical = Buffer.from(canonicalBytes(STATEMENT)).toString();
const ending = (member: string): string => `${canonical.slice(0, -1)},${member}}`;
const nested = (depth: number): string => ending(`"z":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}`);
const changed = (changes: Record<string, unknown>): object => signed(canonicalBytes(edit(STATEMENT, changes)));

const NOT_CANONICAL = {
  empty: "",
  "not-json": "PASS",
  "white-space": canonical.replace(":", ": "),
  "line-feed": `${canonical}\n`,
  bom: `\ufeff${canonical}`,
  latin1: Buffer.from(canonical, "latin1"),
  unsorted: JSON.stringify(STATEMENT),
  "sorted-by-code-point": ending('"\u{ff5e}":1,"\u{1f41b}":1'),
  "duplicate-key": canonical.replace('"verdict":', '"verdict":"FAIL","verdict":'),
  "needless-escape": canonical.replace("é", "\\u00e9"),
  "upper-case-escape": ending('"z":"\\u001F"'),
  "lone-surrogate": ending('"z":"\\ud800"'),
  "decimal-point": canonical.replace('"runs":3', '"runs":3.0'),
  exponent: canonical.replace('"runs":3', '"runs":3e0'),
  "minus-zero": canonical.replace('"hashSeed":0', '"hashSeed":-0'),
  fraction: ending('"z":0.5'),
  "unsafe-integer": ending('"z":9007199254740992'),
  "depth-33": nested(33),
};

const MALFORMED = {
  "verdict-lower-case": { verdict: "pass" },
  "reason-line-feed": { reason: "ALL_TESTS_PASSED\n" },
  "digest-upper-case": { evidence: "AB".repeat(32) },
  "digest-short": { environment: "ab" },
  "count-negative": { "counts.delegatedComparisons": -1 },
  "count-boolean": { "counts.runs": true },
  "count-string": { "counts.runs": "3" },
  "boolean-number": { "task.approved": 0 },
  "strength-incomplete": { "task.strength": { tried: 3, caught: 2 } },
  "warnings-null": { "task.warnings": null },
  "object-array": { sandbox: [] },
  "label-long": { fixbondVersion: "x".repeat(201) },
  "list-long": { "candidate.repairs": Array<string>(51).fill("X") },
  "terms-string": { terms: "" },
  "time-offset": { issuedAt: "2025-06-15T12:00:00+00:00" },
  "time-fraction": { issuedAt: "2025-06-15T12:00:00.000Z" },
  "time-no-such-day": { issuedAt: "2025-02-29T12:00:00Z" },
  "time-hour-24": { issuedAt: "2025-06-15T24:00:00Z" },
  "time-leap-second": { issuedAt: "2025-06-30T23:59:60Z" },
  "time-1999": { issuedAt: "1999-12-31T23:59:59Z" },
};

export const statementCases: Vector[] = [
  ...leaves(STATEMENT).map(([path, value]) => {
    const payload = Buffer.from(canonicalBytes(edit(STATEMENT, { [path]: altered(value) }))).toString("base64");
    return vector(`altered-${path}`, "SIGNATURE_INVALID", edit(RECEIPT, { "envelope.payload": payload }));
  }),
  ...Object.entries(NOT_CANONICAL).map(([name, payload]) =>
    vector(`payload-${name}`, "PAYLOAD_NOT_CANONICAL", signed(payload)),
  ),
  vector("payload-signature-first", "SIGNATURE_INVALID", edit(RECEIPT, { "envelope.payload": "" })),
  vector("payload-depth-32", "valid", signed(nested(32))),
  vector("payload-sorted-by-utf16", "valid", signed(ending('"\u{1f41b}":1,"\u{ff5e}":1'))),
  vector("payload-escapes", "valid", signed(ending('"z":"\\u0000\\b\\t\\n\\f\\r\\u001f\\"\\\\/\u007f\u2028"'))),
  vector("statement-later-members", "valid", saying({ "task.later": { caught: 9 }, least: -(2 ** 53 - 1) })),
  vector("statement-label-at-limit", "valid", saying({ fixbondVersion: "\u{1f41b}".repeat(200) })),
  vector("statement-array", "STATEMENT_UNSUPPORTED", signed("[]")),
  vector("statement-other-type", "STATEMENT_UNSUPPORTED", changed({ _type: "https://in-toto.io/Statement/v0.1" })),
  vector("statement-later-version", "STATEMENT_UNSUPPORTED", changed({ predicateType: "urn:fixbond:receipt:v2" })),
  vector("statement-two-subjects", "STATEMENT_MALFORMED", changed({ "subject.1": STATEMENT.subject[0] })),
  vector("statement-other-subject", "STATEMENT_MALFORMED", changed({ "subject.0.name": "tree" })),
  ...Object.entries(MALFORMED).map(([name, changes]) =>
    vector(`statement-${name}`, "STATEMENT_MALFORMED", saying(changes)),
  ),
  ...Object.keys(STATEMENT.predicate).map((name) =>
    vector(`missing-${name}`, "STATEMENT_MALFORMED", saying({ [name]: undefined })),
  ),
];
