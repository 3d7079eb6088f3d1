import fc from "fast-check";
import { expect, test } from "vitest";
import { VALUE_TYPES } from "../../services/gate/actions/value-types.js";
import { compileRule, type Rule } from "../../services/gate/policy/rules/compile-rule.js";
import { ENCODINGS } from "../../services/gate/policy/rules/encoding.js";
import { RuleError } from "../../services/gate/policy/rules/rule-error.js";
import { Variables } from "../../services/gate/policy/solver/variables.js";
import { withSolver } from "../../services/gate/policy/solver/with-solver.js";

const seed = 4;

function compile(condition: string): Rule | RuleError {
  try {
    return compileRule("terms.sign", "rule", condition);
  } catch (error) {
    if (error instanceof RuleError) return error;
    throw error;
  }
}

test.each([
  ["now * now > 0", "UNTRANSLATABLE", 0],
  ["now * 2000 > 0", "UNTRANSLATABLE", 0],
  ["now < 9223372036854775808", "UNTRANSLATABLE", 6],
  ["1 / now == 0", "UNTRANSLATABLE", 0],
  ["now % 0 == 0", "UNTRANSLATABLE", 0],
  ["now > 1.5", "UNTRANSLATABLE", 6],
  ["now > 1u", "UNTRANSLATABLE", 6],
  ["taskOwner == null", "UNTRANSLATABLE", 13],
  ["1 < parameters.bond + 1", "UNTRANSLATABLE", 4],
  ['taskOwner < "m"', "UNTRANSLATABLE", 0],
  ['taskOwner + "x" == "ax"', "UNTRANSLATABLE", 0],
  ['taskOwner.startsWith("a")', "UNTRANSLATABLE", 0],
  ["size(roster) > 0", "UNTRANSLATABLE", 0],
  ["has(parameters.bond)", "UNTRANSLATABLE", 0],
  ["roster.all(a, a != actorAddress)", "UNTRANSLATABLE", 0],
  ["roster[0] == actorAddress", "UNTRANSLATABLE", 0],
  ["roster == roster", "UNTRANSLATABLE", 0],
  ['jobState == "Open"', "TYPE", 12],
  ['parameters.bond == "1"', "TYPE", 19],
  ['parameters.bond == money("1.5")', "TYPE", 25],
  ["parameters.bond > now", "TYPE", 0],
  ["parameters.task == actorAddress", "TYPE", 0],
  ["taskOwner in roster", "TYPE", 0],
  ["now in []", "TYPE", 7],
  ["true && now", "TYPE", 8],
  ["parameters.bnd > 0", "NAME_UNKNOWN", 0],
  ['true || context.session == "a"', "NAME_UNKNOWN", 8],
  ["constructor", "NAME_UNKNOWN", 0],
  ["now = 1", "SYNTAX", 4],
  ["", "SYNTAX", 0],
])("%s is refused", (condition, code, offset) => {
  expect(compile(condition)).toMatchObject({ code: `POLICY_RULE_${code}`, offset });
});

test("a huge or deep condition is refused", () => {
  for (const condition of ["(".repeat(4000), `${"!".repeat(9000)}true`, `${"true && ".repeat(1000)}true`]) {
    expect(compile(condition)).toMatchObject({ code: "POLICY_RULE_SYNTAX" });
  }
});

test("any run of tokens compiles or gives a RuleError", () => {
  const tokens =
    'now roster jobState parameters . bond "open" 1 - ( ) [ ] { } , ? : ! && == < in * money has .? \' \\'.split(" ");
  const conditions = fc.sample(fc.array(fc.constantFrom(...tokens), { maxLength: 7 }), { seed, numRuns: 3000 });
  const refused = conditions.map((words) => compile(words.join(" "))).filter((result) => result instanceof RuleError);
  expect(new Set(refused.map(({ code }) => code)).size).toBe(4);
});

const joined = (...parts: (fc.Arbitrary<string> | string[])[]): fc.Arbitrary<string> =>
  fc
    .tuple(...parts.map((part) => (Array.isArray(part) ? fc.constantFrom(...part) : part)))
    .map((all) => `(${all.join(" ")})`);
const ORDERS = ["<", "<=", ">", ">=", "==", "!="];
const AMOUNTS = ["parameters.bond", "parameters.bounty", "7", 'money("18446744073709551616")'];

const { condition } = fc.letrec<{ number: string; condition: string }>((tie) => ({
  number: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom("now", "parameters.fundBy", "0", "1", "-7", "(now - 9)", "9223372036854775807"),
    joined(tie("number"), ["+", "-", "*"], tie("number")),
    joined(tie("number"), ["*", "/", "%"], ["1", "2", "3", "1024"]),
    joined(["-"], tie("number")),
    joined(["taskErased ?"], tie("number"), [":"], tie("number")),
  ),
  condition: fc.oneof(
    { maxDepth: 3 },
    { weight: 4, arbitrary: joined(tie("number"), ORDERS, tie("number")) },
    joined(tie("number"), ["in [-2, -1, 0]", "in [1, now]"]),
    joined(AMOUNTS, ORDERS, AMOUNTS),
    joined(["actorAddress in roster", 'taskOwner == (taskErased ? "a" : "aa")', '"open" != jobState']),
    joined(tie("condition"), ["&&", "||", "=="], tie("condition")),
    joined(["!"], tie("condition")),
  ),
}));

const [ONE, TWO] = [`0x${"1".repeat(40)}`, `0x${"2".repeat(40)}`];
const number = fc.oneof(fc.nat(12), fc.nat(12), fc.constant(Number.MAX_SAFE_INTEGER));
const amount = fc.constantFrom(0n, 7n, 2n ** 64n, 2n ** 64n + 1n, 2n ** 256n - 1n).map(String);
const inputs = fc.record({
  now: number,
  "parameters.fundBy": number,
  "parameters.bond": amount,
  "parameters.bounty": amount,
  taskErased: fc.boolean(),
  taskOwner: fc.constantFrom("a", "aa", "A"),
  jobState: fc.constantFrom("open", "none"),
  actorAddress: fc.constantFrom(ONE, TWO),
  roster: fc.subarray([ONE, TWO]),
});

test("a random condition that compiles means the same to Z3 as to CEL", async () => {
  const outcomes: boolean[] = [];
  await withSolver(async (solver) => {
    for (const [text, values] of fc.sample(fc.tuple(condition, inputs), { seed, numRuns: 500, unbiased: true })) {
      const rule = compile(text);
      if (rule instanceof RuleError) {
        expect([text, rule.code]).toEqual([text, "POLICY_RULE_UNTRANSLATABLE"]);
        continue;
      }
      const variables = new Variables("terms.sign", [rule]);
      const facts = variables.names.map((name) => variables.equals(name, values[name as keyof typeof values]));
      const holds = await solver.isSatisfiable([...facts, rule.term]);
      expect({ text, values, holds }).toEqual({ text, values, holds: rule.holds(values) });
      outcomes.push(holds);
    }
  });
  expect(Math.min(...[true, false].map((each) => outcomes.filter((holds) => holds === each).length))).toBeGreaterThan(
    100,
  );
});

test.each(Object.entries(ENCODINGS))(
  "every integer in the range of %s is exactly one valid value",
  (type, encoding) => {
    const codes = fc.oneof(fc.bigInt(0n, encoding.max), fc.constantFrom(0n, encoding.max));
    fc.assert(
      fc.property(codes, (code) => {
        const value = VALUE_TYPES[type as keyof typeof ENCODINGS].parse(encoding.decode(code));
        expect(encoding.encode(value)).toBe(code);
      }),
      { seed },
    );
  },
);
