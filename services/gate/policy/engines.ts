import type { ActionPolicy } from "./policy.js";
import type { Rule } from "./rules/compile-rule.js";
import { type Inputs, pick } from "./rules/scope.js";
import { apply, type Term } from "./rules/term.js";
import type { Limits, Solver } from "./solver/solver.js";
import { Variables } from "./solver/variables.js";
import { withSolver } from "./solver/with-solver.js";

export interface BrokenRule {
  readonly rule: string;
  readonly condition: string;
  /** From Z3, a minimal set of inputs that contradicts the rule. From plain CEL, all that the rule reads. */
  readonly core: Inputs;
}

export interface ProofOptions {
  readonly limits?: Limits;
  /** False saves most of a denial's work. Each core is then all that its rule reads. */
  readonly minimalCores?: boolean;
}

export type Finding =
  { readonly kind: "holds" } | { readonly kind: "inconsistent" | "broken"; readonly broken: readonly BrokenRule[] };

/** Inputs must have passed their schemas. */
export function evaluateWithCel({ consistency, rules }: ActionPolicy, inputs: Inputs): Finding {
  for (const [kind, group] of [
    ["inconsistent", consistency],
    ["broken", rules],
  ] as const) {
    const broken = group.filter((rule) => !rule.holds(inputs));
    if (broken.length > 0) return { kind, broken: broken.map((rule) => blame(rule, inputs)) };
  }
  return { kind: "holds" };
}

/** Inputs must have passed their schemas. Throws if Z3 gives no answer. */
export function proveWithZ3(
  { type, consistency, rules }: ActionPolicy,
  inputs: Inputs,
  { limits, minimalCores = true }: ProofOptions = {},
): Promise<Finding> {
  const variables = new Variables(type, [...consistency, ...rules]);
  const equations = new Map(variables.names.map((name) => [name, variables.equals(name, inputs[name])]));
  const facts = [...equations.values()];
  return withSolver(async (solver) => {
    // From facts that contradict each other, anything could be proved.
    if (!(await solver.isSatisfiable(facts))) throw new Error("The inputs have no solution.");
    const policy = apply("and", ...[...consistency, ...rules].map(({ term }) => term));
    const model = await solver.solve([...facts, apply("not", policy)]);
    if (!model) return { kind: "holds" };

    const isBroken = ({ term }: Rule): boolean => model(term) !== true;
    const kind = consistency.some(isBroken) ? "inconsistent" : "broken";
    const broken: BrokenRule[] = [];
    // An input that is left out of a core can take any value of its type.
    if (minimalCores) solver.assume(variables.ranges());
    for (const rule of (kind === "broken" ? rules : consistency).filter(isBroken)) {
      broken.push(blame(rule, inputs, minimalCores ? await minimalCore(solver, rule, equations) : undefined));
    }
    return { kind, broken };
  }, limits);
}

/** Z3's own cores are not minimal. This drops each input in turn, and keeps it only if the rule can then hold. */
async function minimalCore(solver: Solver, rule: Rule, equations: ReadonlyMap<string, Term>): Promise<string[]> {
  let core = [...equations].filter(([name]) => rule.reads.has(name));
  for (const candidate of core) {
    const rest = core.filter((entry) => entry !== candidate);
    if (!(await solver.isSatisfiable([rule.term, ...rest.map(([, equation]) => equation)]))) core = rest;
  }
  return core.map(([name]) => name);
}

function blame({ name, condition, reads }: Rule, inputs: Inputs, core = [...reads.keys()]): BrokenRule {
  return { rule: name, condition, core: pick(inputs, core) };
}
