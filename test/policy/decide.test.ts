import { describe, expect, test } from "vitest";
import { ACTION_TYPES, ACTIONS, targetOf } from "../../services/gate/actions/actions.js";
import { ROLES } from "../../services/gate/actions/value-types.js";
import { certificateId, certify, verifyCertificate } from "../../services/gate/policy/certificate.js";
import { decide, digestOf } from "../../services/gate/policy/decide.js";
import type { Allowed } from "../../services/gate/policy/decision.js";
import { loadPolicy } from "../../services/gate/policy/load-policy.js";
import { apply, constant, type Term } from "../../services/gate/policy/rules/term.js";
import { withSolver } from "../../services/gate/policy/solver/with-solver.js";
import { BARE, edited, request } from "./shipped.js";

const policy = await loadPolicy(BARE);
const { action, facts } = request("payout.send");

test("every action has its class", () => {
  expect(Object.fromEntries(ACTION_TYPES.map((type) => [type, ACTIONS[type].class]))).toEqual({
    "job.read": "R0",
    "task.create": "R1",
    "task.seal": "R1",
    "task.abandon": "R1",
    "task.approve": "R1",
    "claim.check": "R1",
    "patch.submit": "R1",
    "evidence.submit": "R1",
    "candidate.abandon": "R1",
    "task.screen": "R2",
    "task.show": "R2",
    "fix.show": "R2",
    "candidate.run": "R2",
    "challenge.run": "R2",
    "challenge.report": "R1",
    "hidden_tests.show": "R2",
    "receipt.sign": "R3",
    "terms.sign": "R4",
    "job.freeze": "R4",
    "hold.sign": "R4",
    "verdict.post": "R4",
    "job.expire": "R4",
    "decision.post": "R4",
    "settlement.sign": "R5",
    "payout.send": "R5",
    "erratum.sign": "R3",
    "hidden_tests.erase": "R5",
  });
});

test.each(ACTION_TYPES)("%s is decided by its class's engine, and only for its roles", async (type) => {
  const { action, facts } = request(type);
  const decision = await decide(policy, action, facts);
  const engine = ["R0", "R1", "R2"].includes(ACTIONS[type].class) ? "cel" : "z3";
  expect(decision).toMatchObject({ allowed: true, engine, policy: policy.hash, action });
  expect(targetOf((decision as Allowed).action)).toMatch(/^(job|task):[0-9a-f]{64}$|^upload:upload-1$/);
  for (const role of ROLES.filter((each) => !ACTIONS[type].roles.includes(each))) {
    const other = { ...action, context: { ...action.context, role } };
    expect(await decide(policy, other, facts)).toMatchObject({ allowed: false, code: "ROLE_FORBIDDEN" });
  }
});

test.each(["payout.steal", "constructor", "__proto__", "PAYOUT.SEND"])(
  "the unknown action %s is denied",
  async (type) => {
    expect(await decide(policy, { ...action, type }, facts)).toMatchObject({ allowed: false, code: "ACTION_UNKNOWN" });
  },
);

test.each<[unknown, string, string]>([
  [undefined, "FIELD_MISSING", "action"],
  [[], "FIELD_INVALID", "action"],
  [{ ...action, force: true }, "FIELD_UNKNOWN", "action.force"],
  [{ ...action, context: { actor: "a" } }, "FIELD_MISSING", "action.context.role"],
  [{ ...action, parameters: { ...action.parameters, amount: 100 } }, "FIELD_INVALID", "action.parameters.amount"],
  [
    { ...action, parameters: { ...action.parameters, amount: String(2n ** 256n) } },
    "FIELD_INVALID",
    "action.parameters.amount",
  ],
  [
    { ...action, parameters: { ...action.parameters, recipient: `0x${"A".repeat(40)}` } },
    "FIELD_INVALID",
    "action.parameters.recipient",
  ],
])("malformed action %# is denied, with the field", async (malformed, code, field) => {
  expect(await decide(policy, malformed, facts)).toMatchObject({
    code: "ACTION_INVALID",
    problems: [{ code, field: field.split(".") }],
  });
});

test("a denial lists every broken rule, with only the inputs that break it", async () => {
  const denied = request("settlement.sign", { now: 2000, secondCheck: "unsure", taskScreening: "unproven" });
  const decision = await decide(policy, denied.action, denied.facts);
  expect(!decision.allowed && decision.broken.map(({ rule, core }) => [rule, core])).toEqual([
    ["pass_needs_proven_task", { "parameters.verdict": "PASS", taskScreening: "unproven" }],
    ["second_check_agrees", { secondCheck: "unsure" }],
    ["job_awaits_verdict", { now: 2000, jobDeadline: 2000 }],
  ]);
});

test("the longest roster is searched to its end", async () => {
  const { action, facts } = request("terms.sign");
  const others = Array.from({ length: 999 }, (_, index) => `0x${String(index).padStart(40, "0")}`);
  expect((await decide(policy, action, { ...facts, roster: [...others, action.parameters.reviewer] })).code).toBe(
    "ALLOWED",
  );
  expect((await decide(policy, action, { ...facts, roster: others })).code).toBe("RULES_BROKEN");
});

test("an unfinished check or an exception denies, and the next decision is sound", async () => {
  expect(await decide(policy, action, facts, { limits: { steps: 1, milliseconds: 60_000 } })).toMatchObject({
    code: "UNDECIDED",
  });
  const failing = Object.defineProperty({ ...facts }, "now", { enumerable: true, get: () => JSON.parse("") });
  expect(await decide(policy, action, failing)).toMatchObject({ allowed: false, code: "UNDECIDED" });
  expect((await decide(policy, action, facts)).allowed).toBe(true);
});

test("Z3 is stopped at its time limit, and is loaded afresh after a failure", async () => {
  // Twenty pigeons in nineteen holes would keep Z3 busy for years.
  const inHole = (pigeon: number, hole: number): Term => ({ op: "variable", name: `${pigeon}/${hole}`, sort: "bool" });
  const upTo = (count: number): number[] => [...Array(count).keys()];
  const housed = upTo(20).map((pigeon) => apply("or", ...upTo(19).map((hole) => inHole(pigeon, hole))));
  const alone = upTo(19).flatMap((hole) =>
    upTo(20).flatMap((a) => upTo(a).map((b) => apply("not", apply("and", inHole(a, hole), inHole(b, hole))))),
  );
  await expect(withSolver((solver) => solver.solve([constant(1n)]))).rejects.toThrow("Z3 failed");
  // The fresh module's thread has yet to start when this limit is reached.
  const limits = { steps: 4_000_000_000, milliseconds: 0 };
  await expect(withSolver((solver) => solver.solve([...housed, ...alone]), limits)).rejects.toThrow("ran out of time");
  expect((await decide(policy, action, facts)).allowed).toBe(true);
});

test("decisions asked for at once each get their own answer, on the inputs as they were", async () => {
  const moving = { ...facts };
  const pending = [1998, 2000, 1999, 2001].map((now) => decide(policy, action, Object.assign(moving, { now })));
  expect((await Promise.all(pending)).map(({ allowed }) => allowed)).toEqual([false, true, false, true]);
});

describe("a certificate", async () => {
  const certificate = certify((await decide(policy, action, facts)) as Allowed);

  test("verifies after a trip through JSON, whatever the order of the facts", async () => {
    const reordered = Object.fromEntries(Object.entries(facts).reverse());
    const verification = await verifyCertificate(policy, JSON.parse(JSON.stringify(certificate)), action, reordered);
    expect(verification).toMatchObject({ valid: true, id: certificateId(certificate) });
  });

  test.each([{ jobState: "held" }, { now: 2001 }, { now: undefined }, { extra: 1 }])(
    "catches the change %j",
    async (change) => {
      const verification = await verifyCertificate(policy, certificate, action, { ...facts, ...change });
      expect(verification).toMatchObject({ valid: false, code: "CERTIFICATE_SNAPSHOT_CHANGED" });
    },
  );

  test.each([
    { parameters: { ...action.parameters, job: "b".repeat(64) } },
    { context: { ...action.context, session: "another" } },
    { type: "job.expire", parameters: { job: action.parameters.job } },
  ])("is for one action (%#)", async (change) => {
    const verification = await verifyCertificate(policy, certificate, { ...action, ...change }, facts);
    expect(verification).toMatchObject({ valid: false, code: "CERTIFICATE_ACTION_CHANGED" });
  });

  test("is for one policy", async () => {
    const verification = await verifyCertificate({ ...policy, hash: "0".repeat(64) }, certificate, action, facts);
    expect(verification).toMatchObject({ valid: false, code: "CERTIFICATE_POLICY_CHANGED" });
  });

  test("rests on an earlier proof only of the same rules", async () => {
    const file = edited("payout.send", ({ rules }) => void (rules.much_later = "now > 1000000"));
    const stricter = await loadPolicy({ ...BARE, "payout.send.yaml": file });
    const claimed = { ...certificate, policy: stricter.hash };
    expect(await verifyCertificate(stricter, claimed, action, facts)).toMatchObject({ code: "CERTIFICATE_DENIED" });
  });

  test("that was written by hand for denied facts is refused", async () => {
    const early = { ...facts, now: 1999 };
    const verification = await verifyCertificate(
      policy,
      { ...certificate, factsDigest: digestOf(early) },
      action,
      early,
    );
    expect(verification).toMatchObject({
      code: "CERTIFICATE_DENIED",
      decision: { broken: [{ rule: "window_has_closed" }] },
    });
  });

  test.each([null, {}, { ...certificate, allowed: true }, { ...certificate, action: {} }])(
    "must be well formed (%#)",
    async (bad) => {
      expect(await verifyCertificate(policy, bad, action, facts)).toMatchObject({
        valid: false,
        code: "CERTIFICATE_INVALID",
      });
    },
  );
});
