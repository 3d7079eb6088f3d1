import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { makeStatement } from "../../services/signing/make-statement.js";
import { leaves } from "../../vectors/generator/edit.js";
import { LIST } from "../../vectors/generator/keys.js";
import { SCHEMAS } from "../../vectors/generator/schemas.js";
import { decisionOn, SERVICE_RECEIPT, TERMS } from "../../vectors/generator/service-receipts.js";
import { REASONS } from "../../verifier-js/checks/verdict.js";
import { readJsonFile } from "../../verifier-js/encoding/read-json-file.js";
import { DECISION_TYPE } from "../../verifier-js/format/decision.js";
import { FREEZE_TYPE } from "../../verifier-js/format/freeze.js";
import type { ReceiptFile } from "../../verifier-js/format/receipt-file.js";
import { VERDICT_TYPE } from "../../verifier-js/format/settlement.js";
import { TERMS_TYPE } from "../../verifier-js/format/terms.js";
import { HINTS } from "../../verifier-js/rejection.js";
import { judgementOf } from "./judgement.js";
import { cases, readVector } from "./load-vectors.js";

const readDoc = (name: string) => readFileSync(join(packageRoot, "docs", name), "utf8");
const schema = (name: string) => JSON.parse(readDoc(`schemas/${name}.schema.json`));

/** The text under a heading, up to the next heading of the same or a higher level. */
function section(heading: string): string {
  const after = readDoc("receipts.md").split(`\n${heading}\n`)[1]!;
  return after.split(new RegExp(`\n#{1,${heading.indexOf(" ")}} `))[0]!;
}

/** The first two cells of the table rows that start with a name in code style. */
const rows = (text: string) =>
  [...text.matchAll(/^\| `([\w.]+)` +\| (.*?) *\|/gm)].map(([, a, b]) => [a!, b!] as const);
const names = (text: string) => rows(text).map(([name]) => name);
const codes = (text: string) => new Set(text.match(/(?<=`)[A-Z0-9_]{5,}(?=`)/g));

test("the schemas are those of the verifier's own shapes", () => {
  for (const [name, expected] of Object.entries(SCHEMAS)) {
    expect(JSON.parse(readDoc(`schemas/${name}`)), "run `npm run vectors`").toEqual(expected);
  }
});

test("a JSON Schema validator agrees with the vectors, but for the calendar", () => {
  const [file, statement, list] = ["receipt", "statement", "key-list"].map((name) =>
    new Ajv2020().compile(schema(name)),
  );
  const decode = (payload: string) => JSON.parse(Buffer.from(payload, "base64").toString());
  const accepted = (code: string) =>
    cases
      .filter(({ result }) => (result.valid ? "valid" : result.code) === code)
      .filter(({ receipt }) => {
        const value = readJsonFile(readVector(receipt), "It") as ReceiptFile;
        return file!(value) && statement!(decode(value.envelope.payload)) && list!(decode(value.keyList.payload));
      })
      .map(({ name }) => name);
  expect(accepted("valid")).toEqual(cases.filter(({ result }) => result.valid).map(({ name }) => name));
  expect(accepted("RECEIPT_MALFORMED")).toEqual([]);
  expect(accepted("STATEMENT_MALFORMED")).toEqual([
    "statement-time-no-such-day",
    "statement-time-hour-24",
    "statement-time-leap-second",
  ]);
});

test("every error code is listed, and belongs to a check", () => {
  expect(names(section("## Error codes"))).toEqual(Object.keys(HINTS));
  expect([...codes(section("## The checks"))]).toEqual(expect.arrayContaining(Object.keys(HINTS)));
});

test("every reason is listed with its verdict, and has a rule", () => {
  expect(rows(section("## Reason codes"))).toEqual(Object.entries(REASONS).map(([code, [verdict]]) => [code, verdict]));
  expect(codes(section("### The rules") + section("### The service's reasons"))).toEqual(new Set(Object.keys(REASONS)));
});

test("every member that fixbond writes is described", () => {
  const optional = { image: "1d".repeat(32), accelerator: "tcg", runtime: "runc" } as const;
  const sandbox = { ...judgementOf().sandbox, ...optional };
  const { predicate, ...outer } = makeStatement({ ...judgementOf(), sandbox }, new Date());
  const members = [...Object.keys(outer), "predicate", ...leaves(predicate).map(([path]) => path)];
  expect(new Set(names(section("### The statement")))).toEqual(new Set(members));
  expect(new Set(names(section("### The key list")))).toEqual(
    new Set([...Object.keys({ ...LIST, ...LIST.keys[0] }), "name", "lastGood"]),
  );
  expect(new Set(names(section("### The terms")))).toEqual(
    new Set(["terms", "policy", "payee", "worker", ...Object.keys(TERMS)]),
  );
  expect(names(section("### The settlement"))).toEqual(Object.keys(SERVICE_RECEIPT.settlement));
  expect(names(section("### A reviewer's decision"))).toEqual(Object.keys(decisionOn(SERVICE_RECEIPT)));
});

test("the EIP-712 types are spelt as the verifier hashes them", () => {
  expect(section("### EIP-712")).toContain([TERMS_TYPE, VERDICT_TYPE, FREEZE_TYPE, DECISION_TYPE].join("\n"));
});

test("the schemas of a receipt with terms agree with the vectors, but for what a schema cannot say", () => {
  const [proof, settlement, predicate, decision] = ["journal-proof", "settlement", "service-predicate", "decision"].map(
    (name) => new Ajv2020().compile(schema(name)),
  );
  const fits = (one: (typeof cases)[number]) => {
    const file = readJsonFile(readVector(one.receipt), "It") as ReceiptFile;
    const statement = JSON.parse(Buffer.from(file.envelope.payload, "base64").toString());
    const decided = one.decision === undefined || decision!(readJsonFile(readVector(one.decision), "It"));
    return proof!(file.journal) && settlement!(file.settlement) && predicate!(statement.predicate) && decided;
  };
  const malformed = cases.filter(
    ({ result }) => !result.valid && /^(TERMS_UNPROVEN|(TERMS|DECISION)_MALFORMED)$/.test(result.code),
  );
  expect(malformed.filter(fits).map(({ name }) => name)).toEqual([
    "service-entry-surrogate",
    "service-terms-bounty-too-large",
    "decision-reason-surrogate",
  ]);
  const valid = cases.filter(({ name, result }) => result.valid && /^(service|journal|stolen|decision)-/.test(name));
  expect(valid.filter((one) => !fits(one))).toEqual([]);
});
