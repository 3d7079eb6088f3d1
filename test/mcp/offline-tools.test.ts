import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, inject, it } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { MAX_TEXT } from "../../services/mcp/add-tool.js";
import { excerpt } from "../../services/mcp/excerpt.js";
import { connectMcp } from "./connect.js";

const vector = (path: string) => readFileSync(join(packageRoot, "vectors", path), "utf8");
const [sample] = JSON.parse(vector("manifest.json")).cases;
const receipt = vector(sample.receipt);

const request = (now: number) =>
  JSON.stringify({
    action: { type: "job.expire", parameters: { job: "a".repeat(64) }, context: { actor: "fixbond", role: "service" } },
    facts: { now, jobState: "claimed", jobDeadline: 2000, jobKeyRevoked: false },
  });

let mcp: Awaited<ReturnType<typeof connectMcp>>;
beforeAll(async () => {
  mcp = await connectMcp({ FIXBOND_HOME: inject("home"), FIXBOND_ROOT: sample.root });
});
afterAll(async () => {
  expect(mcp.noise).toEqual([]);
  await mcp.client.close();
});

it("offers only read-only tools without a token", async () => {
  const { tools } = await mcp.client.listTools();
  expect(tools.filter(({ annotations }) => annotations?.readOnlyHint !== true)).toEqual([]);
  expect(tools.map(({ name }) => name).join(" ")).toBe(
    "verify_receipt read_policy check_policy test_policy run_policy certify_policy verify_certificate list_jobs read_job read_receipt",
  );
});

it("verifies a receipt's content under the pinned root alone", async () => {
  const verify = async (input: object) => (await mcp.call("verify_receipt", { receipt, ...input })).facts;
  expect(await verify({})).toMatchObject({ valid: true, verdict: "PASS", id: sample.result.id });
  expect(await verify({ expect: "FAIL" })).toMatchObject({ valid: false, code: "VERDICT_UNEXPECTED" });
  expect(await verify({ patch: "another" })).toMatchObject({ valid: false, code: "PATCH_MISMATCH" });
  expect(await verify({ receipt: join(packageRoot, "vectors", sample.receipt) })).toMatchObject({ valid: false });
  expect(await verify({ root: `ed25519:${"1".repeat(64)}` })).toMatchObject({ code: "ROOT_PINNED" });
});

it("shows the errata that concern a receipt, and refuses a file that is not errata", async () => {
  const verify = async (errata: string) =>
    (await mcp.call("verify_receipt", { receipt: vector("receipts/service-pass.json"), errata: vector(errata) })).facts;
  expect(await verify("errata/errata-one.json")).toMatchObject({
    valid: true,
    errata: [{ erratum: { reason: "OPERATOR_STATEMENT" } }],
  });
  expect(await verify("errata/errata-receipt.json")).toMatchObject({ valid: false, code: "ERRATA_MALFORMED" });
});

it.each<[string, Record<string, unknown>]>([
  ["verify_receipt", { receipt, expected: "FAIL" }],
  ["verify_receipt", { receipt: " ".repeat(2 ** 20 + 1) }],
  ["read_policy", { file: "../policies/job.expire.yaml" }],
  ["test_policy", { files: { "notes.txt": "" } }],
])("refuses bad input to %s, %#", async (name, input) => {
  expect((await mcp.call(name, input)).failed).toBe(true);
});

it("decides, certifies and verifies under the shipped policy", async () => {
  expect((await mcp.call("check_policy")).facts).toMatchObject({ sound: true });
  const denied = { allowed: false, broken: [{ rule: "deadline_has_passed" }] };
  expect((await mcp.call("run_policy", { request: request(1999) })).facts).toMatchObject(denied);
  expect((await mcp.call("certify_policy", { request: request(1999) })).facts).toMatchObject(denied);
  const certificate = JSON.stringify((await mcp.call("certify_policy", { request: request(2000) })).facts.certificate);
  expect((await mcp.call("verify_certificate", { certificate, request: request(2000) })).facts.valid).toBe(true);
  expect((await mcp.call("verify_certificate", { certificate, request: request(2001) })).facts.valid).toBe(false);
  expect(await mcp.call("run_policy", { request: "[]" })).toMatchObject({
    failed: true,
    facts: { code: "REQUEST_INVALID" },
  });
});

it("finds what is wrong with an edited policy, and decides nothing under it", async () => {
  const file = "job.expire.yaml";
  const { text } = (await mcp.call("read_policy", { file })).facts;
  expect((await mcp.call("test_policy", { base: "none", files: { [file]: text } })).facts.passed).toBe(true);
  const edited = { base: "none", files: { [file]: text.replace("now >= jobDeadline", "now >= jobDeadline - 1") } };
  expect((await mcp.call("test_policy", edited)).facts.passed).toBe(false);
  const { sound, diagnostics } = (await mcp.call("check_policy", edited)).facts;
  expect([sound, diagnostics]).toEqual([
    false,
    expect.arrayContaining([expect.objectContaining({ code: "POLICY_INVARIANT_BROKEN", path: file })]),
  ]);
  const unsound = await mcp.call("run_policy", { base: "none", request: request(2000) });
  expect(unsound).toMatchObject({ failed: true, facts: { code: "POLICY_UNSOUND" } });
});

it("pages a long text without losing or splitting a character", () => {
  const property = fc.property(fc.nat(5), fc.string({ unit: "binary" }), (short, tail) => {
    const whole = `${"x".repeat(MAX_TEXT - short)}😀😀😀${tail}`;
    const first = excerpt(whole, 0);
    const second = excerpt(whole, first.nextOffset ?? whole.length);
    expect([first.text + second.text === whole, /\p{Cs}/u.test(first.text), second.nextOffset]).toEqual([
      true,
      false,
      null,
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
