import fc from "fast-check";
import { expect, test } from "vitest";
import { CLAIMS, type Observation, SOURCES, STANCES } from "../../services/verdict/beliefs/belief.js";
import { confidenceOf, groundsOf, tagOf } from "../../services/verdict/beliefs/rules.js";
import { FINDINGS } from "../../services/verdict/challenge/challenge-run.js";
import { beliefView } from "../../services/wire/belief.js";

const by = (...sources: Observation["source"][]) =>
  fc.record({ source: fc.constantFrom(...sources), stance: fc.constantFrom(...STANCES) });
const history = fc.array(by(...SOURCES), { maxLength: 12 });
const holds = <Inputs>(property: fc.IProperty<Inputs>) => fc.assert(property, { seed: 1, numRuns: 500 });

test("no amount of assertion makes a fact, or changes a tag", () => {
  const assertions = fc.array(by("client", "reviewer", "model"));
  holds(
    fc.property(history, assertions, (before, said) => {
      expect(tagOf(said)).toBe("hypothesis");
      expect(tagOf([...before, ...said])).toBe(tagOf(before));
    }),
  );
});

test("a measured contradiction makes noise for good, less confident than anything that was only screened", () => {
  holds(
    fc.property(history, history, (before, after) => {
      const all = [...before, { source: "challenge", stance: "contradicts" } as const, ...after];
      expect(tagOf(all)).toBe("noise");
      expect(confidenceOf(all)).toBeLessThan(0.25);
    }),
  );
});

test("agreement raises confidence and all else lowers it, between 0 and 1, in any order", () => {
  holds(
    fc.property(history, by(...SOURCES), (before, next) => {
      const [was, is] = [confidenceOf(before), confidenceOf([...before, next])];
      expect(Math.sign(is - was)).toBe(next.stance === "agrees" ? 1 : -1);
      expect(is > 0 && is < 1).toBe(true);
      const reversed = [next, ...before.toReversed()];
      expect([confidenceOf(reversed), tagOf(reversed)]).toEqual([is, tagOf([...before, next])]);
    }),
  );
});

test("a screened belief is a fact, and stays one after a single lapse", () => {
  const screened = { source: "screening", stance: "agrees" } as const;
  expect([tagOf([screened]), confidenceOf([screened])]).toEqual(["fact", 0.8]);
  expect(tagOf([screened, { source: "challenge", stance: "wavers" }])).toBe("fact");
});

test("only an unproven task's verdict may leave out the client's word, and never a contradiction", () => {
  const stable = { claim: "tests_stable", tag: "fact" } as const;
  const grounds = (tag: "hypothesis" | "noise", proven: boolean) =>
    groundsOf([stable, { claim: "tests_catch_bug", tag }], proven);
  expect([grounds("hypothesis", false), grounds("hypothesis", true)]).toEqual(["fact", "hypothesis"]);
  expect([grounds("noise", false), groundsOf([], true)]).toEqual(["noise", "hypothesis"]);
});

test("the API has the same words as the rules", () => {
  const { claim, source, history } = beliefView.shape;
  const { stance, finding } = history.element.shape;
  const options = [claim, source, stance, finding.unwrap()].map((words) => words.options);
  expect(options).toEqual([CLAIMS, SOURCES, STANCES, FINDINGS]);
});
