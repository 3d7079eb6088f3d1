import fc from "fast-check";
import { expect, test } from "vitest";
import { ACTION_TYPES, ACTIONS } from "../../services/gate/actions/actions.js";
import { MAX_MONEY, type TypeName, VALUE_TYPES } from "../../services/gate/actions/value-types.js";
import { decide } from "../../services/gate/policy/decide.js";
import type { Decision } from "../../services/gate/policy/decision.js";
import { loadPolicy } from "../../services/gate/policy/load-policy.js";
import type { Policy } from "../../services/gate/policy/policy.js";
import { scopeOf } from "../../services/gate/policy/rules/scope.js";
import { solverMemory, withSolver } from "../../services/gate/policy/solver/with-solver.js";
import { allowedRequests, BARE, type Request, setInput } from "./shipped.js";

const SEED = 20261225;
const ILL_TYPED: readonly unknown[] = [null, -1, 1.5, NaN, 2 ** 53, 1n, "", " 1", "01", "1 e3", {}, [1], "a\n"];

/** Values close to those in the request, since chance alone would never make two digests equal. */
function nearby(type: TypeName, present: readonly unknown[]): fc.Arbitrary<unknown> {
  const schema = VALUE_TYPES[type];
  if ("options" in schema) return fc.constantFrom<string>(...schema.options);
  const neighbours = present.flatMap((value) => {
    if (typeof value === "number") return [value - 1, value + 1];
    return type === "money" && /^\d+$/.test(String(value))
      ? [-1n, 1n].map((by) => String(BigInt(String(value)) + by))
      : [[value]];
  });
  const extremes = [
    true,
    false,
    0,
    Number.MAX_SAFE_INTEGER,
    "0",
    String(MAX_MONEY),
    "f".repeat(64),
    `0x${"f".repeat(40)}`,
    [],
  ];
  return fc.constantFrom(
    ...[...present, ...neighbours, ...extremes].filter((value) => schema.safeParse(value).success),
  );
}

const cases = fc
  .constantFrom(...ACTION_TYPES.filter((type) => type !== "job.read").flatMap(allowedRequests))
  .chain((base) => {
    const type = base.action.type as keyof typeof ACTIONS;
    const present = [base.facts, base.action.parameters, base.action.context].flatMap((each) => Object.values(each));
    const inputs = [...scopeOf(type)].filter(([name]) => name !== "context.role");
    const change = fc.oneof(...inputs.map(([name, kind]) => fc.tuple(fc.constant(name), nearby(kind, present))));
    const fact = fc.constantFrom(...Object.keys(ACTIONS[type].facts));
    // "01" is no amount, but it is a name.
    const isWrong = ([name, value]: [string, unknown]) =>
      !VALUE_TYPES[ACTIONS[type].facts[name]!].safeParse(value).success;
    const damage = fc.oneof(
      { weight: 15, arbitrary: fc.constant(undefined) },
      { weight: 2, arbitrary: fc.tuple(fact, fc.constant(undefined)) },
      { weight: 2, arbitrary: fc.tuple(fact, fc.constantFrom(...ILL_TYPED)).filter(isWrong) },
      { weight: 1, arbitrary: fc.tuple(fc.constant("extra"), fc.constant(true)) },
    );
    return fc.tuple(fc.array(change, { minLength: 1, maxLength: 3 }), damage).map(([changes, flaw]) => {
      const request: Request = structuredClone(base);
      for (const [name, value] of changes) setInput(request, name, value);
      if (flaw) setInput(request, flaw[0], flaw[1]);
      if (flaw && flaw[1] === undefined) Reflect.deleteProperty(request.facts, flaw[0]);
      return { ...request, damaged: flaw !== undefined };
    });
  });

/** The class picks the engine. */
function atClass(policy: Policy, level: "R1" | "R5"): Policy {
  return { ...policy, actions: new Map([...policy.actions].map(([type, each]) => [type, { ...each, class: level }])) };
}

function gist(decision: Decision): [string, string[]] {
  return [decision.code, decision.allowed ? [] : decision.broken.map(({ rule }) => rule)];
}

test("Z3 and plain CEL agree on 2,000 random fact sets, and Z3 keeps no memory from them", async () => {
  const policy = await loadPolicy(BARE);
  const [byCel, byZ3] = [atClass(policy, "R1"), atClass(policy, "R5")];
  const tally: Record<string, number> = {};
  const before = await solverMemory();
  const samples = fc.sample(cases, { seed: SEED, numRuns: 2000, unbiased: true });
  for (const [index, { action, facts, damaged }] of samples.entries()) {
    const options = { minimalCores: index % 20 === 0 };
    const [cel, z3] = [await decide(byCel, action, facts), await decide(byZ3, action, facts, options)];
    expect({ action, facts, gist: gist(z3) }).toEqual({ action, facts, gist: gist(cel) });
    expect(z3.code === "FACTS_INVALID").toBe(damaged);
    if (cel.allowed && z3.allowed) expect([cel.engine, z3.engine]).toEqual(["cel", "z3"]);
    tally[z3.code] = (tally[z3.code] ?? 0) + 1;
  }
  expect(Object.keys(tally).sort()).toEqual(["ALLOWED", "FACTS_INCONSISTENT", "FACTS_INVALID", "RULES_BROKEN"]);
  expect(Math.min(tally.ALLOWED!, tally.RULES_BROKEN!, tally.FACTS_INVALID!)).toBeGreaterThan(300);
  // The scale is what one live context takes.
  const oneContext = await withSolver(async () => (await solverMemory()) - before);
  expect((await solverMemory()) - before).toBeLessThan(oneContext / 10);
}, 600_000);

test("checks in quick succession share one thread, since each further one would keep a heap of its own", async () => {
  await withSolver(async (solver) => {
    for (let check = 0; check < 100; check++) await solver.isSatisfiable([]);
  });
  expect((process.report.getReport() as { workers: unknown[] }).workers).toHaveLength(1);
});
