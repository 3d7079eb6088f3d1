import fc from "fast-check";
import { expect, test } from "vitest";
import { ROOT } from "../../vectors/generator/keys.js";
import { RECEIPT } from "../../vectors/generator/receipts.js";
import { parseJson } from "../../verifier-js/encoding/parse-json.js";
import { createVerifier } from "../../verifier-js/index.js";
import { edit, leaves } from "../../vectors/generator/edit.js";

const verify = createVerifier({ root: ROOT });
const original = Buffer.from(JSON.stringify(RECEIPT));

test("no change to one byte of a compact receipt is accepted", () => {
  const rejected = fc.property(fc.nat(original.length - 1), fc.integer({ min: 1, max: 255 }), (index, flip) => {
    const changed = Buffer.from(original);
    changed[index]! ^= flip;
    expect(verify(changed).valid).toBe(false);
  });
  expect(verify(original).valid).toBe(true);
  fc.assert(rejected, { seed: 1, numRuns: 1500 });
});

test("any bytes, any text, and any value in any place give a result", () => {
  const misplaced = fc
    .tuple(fc.constantFrom("envelope", "keyList", ...leaves(RECEIPT).map(([path]) => path)), fc.jsonValue())
    .map(([path, value]) => JSON.stringify(edit(RECEIPT, { [path]: value })));
  const input = fc.oneof(fc.uint8Array(), fc.string({ unit: "binary" }), fc.json(), misplaced);
  fc.assert(
    fc.property(input, (content) => void expect(verify(content).valid).toBe(false)),
    { seed: 1, numRuns: 2000 },
  );
});

test("counting colons finds no repeated name where there is none", () => {
  const agrees = fc.property(fc.json({ maxDepth: 6, stringUnit: fc.constantFrom(...':"\\[{a') }), (text) => {
    expect(parseJson(text, "It")).toEqual(JSON.parse(text));
  });
  fc.assert(agrees, { seed: 1, numRuns: 1000 });
});

test.each([
  ["a million open brackets", "[".repeat(1_000_000), "JSON_TOO_DEEP"],
  ["a text of 64 MiB", " ".repeat(2 ** 26), "INPUT_TOO_LARGE"],
  ["a text that is over the limit only in bytes", `"${"é".repeat(600_000)}"`, "INPUT_TOO_LARGE"],
  ["half a million items", `[${"0,".repeat(500_000)}0]`, "RECEIPT_MALFORMED"],
])("refuses %s", (_name, content, code) => {
  expect(verify(content)).toMatchObject({ code });
});

test("a message does not quote a file that was given by mistake", () => {
  expect(JSON.stringify(verify("password=hunter2"))).not.toContain("hunter2");
});

test.each([
  ["\n", "it is empty"],
  ["```json\n{}\n```", "code fence"],
  ['{"envelope": {"payl', "cut short"],
  ['{\n"a": 1,\n}', "at line 3"],
])("the message for %j names the cause", (content, cause) => {
  expect(verify(content)).toMatchObject({ code: "JSON_INVALID", message: expect.stringContaining(cause) });
});
