import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { GENERATED, generateVectors } from "../../vectors/generator/generate.js";
import { REASONS } from "../../verifier-js/checks/verdict.js";
import { createVerifier, verifyReceipt } from "../../verifier-js/index.js";
import { HINTS } from "../../verifier-js/rejection.js";
import { argumentsOf, caseNamed, cases, readVector, vectorPath } from "./load-vectors.js";

describe("the conformance vectors", () => {
  test.each(cases)("$name", async (one) => {
    expect(verifyReceipt(...(await argumentsOf(one)))).toMatchObject(one.result);
  });

  test("give the same results through one verifier, whatever it has remembered", async () => {
    const { root } = caseNamed("bound-all");
    const verify = createVerifier({ root });
    for (const one of cases.filter((one) => one.root === root && one.keys === undefined)) {
      expect(verify(...(await argumentsOf(one))), one.name).toMatchObject(one.result);
    }
  });

  test("cover every error code and every reason, under unique names", () => {
    const outcomes = new Set(cases.map(({ result }) => (result.valid ? result.reason : result.code)));
    expect(outcomes).toEqual(new Set([...Object.keys(HINTS), ...Object.keys(REASONS)]));
    expect(new Set(cases.map(({ name }) => name)).size).toBe(cases.length);
  });

  test("are what the generator writes", () => {
    const saved = readdirSync(vectorPath(""), { recursive: true, encoding: "utf8" })
      .filter((path) => GENERATED.includes(path.split("/")[0]!) && !lstatSync(vectorPath(path)).isDirectory())
      .map((path) => {
        const isLink = lstatSync(vectorPath(path)).isSymbolicLink();
        return [path, (isLink ? readlinkSync(vectorPath(path), "buffer") : readVector(path)).toString("latin1")];
      });
    const generated = [...generateVectors()].map(([path, { content }]) => [path, content.toString("latin1")]);
    expect(Object.fromEntries(saved), "run `npm run vectors`").toEqual(Object.fromEntries(generated));
  });
});

test.each(readdirSync(vectorPath("released")).filter((name) => name.endsWith(".json")))(
  "the released receipt %s still verifies",
  (name) => {
    const root = readVector(`released/${name.replace(/json$/, "pub")}`).toString();
    expect(verifyReceipt(readVector(`released/${name}`), { root })).toMatchObject({ valid: true });
  },
);
