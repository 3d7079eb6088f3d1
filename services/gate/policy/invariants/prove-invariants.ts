import { type Problem, problem } from "../../actions/problem.js";
import type { ActionPolicy, PolicyDiagnostic } from "../policy.js";
import { compileRules, type Rule } from "../rules/compile-rule.js";
import { type Inputs, pick } from "../rules/scope.js";
import { apply } from "../rules/term.js";
import type { Limits } from "../solver/solver.js";
import { Variables } from "../solver/variables.js";
import { withSolver } from "../solver/with-solver.js";
import { GUARANTEES, INVARIANTS } from "./invariants.js";

export type ProofProblem = Problem & Pick<PolicyDiagnostic, "invariant" | "counterexample">;

/** Proves an action's invariants for all inputs. A fact that the policy ignores can take any value. */
export async function proveInvariants(policy: ActionPolicy, limits?: Limits): Promise<ProofProblem[]> {
  const { type, consistency, rules } = policy;
  const [invariants, guarantees] = [compileRules(type, INVARIANTS[type]), compileRules(type, GUARANTEES[type])];
  const variables = new Variables(type, [...consistency, ...rules, ...invariants, ...guarantees]);
  const allows = apply("and", ...rules.map(({ term }) => term));
  try {
    return await withSolver(async (solver) => {
      solver.assume([...variables.ranges(), ...consistency.map(({ term }) => term)]);
      const problems: ProofProblem[] = (await solver.isSatisfiable([allows])) ? [] : [neverAllows(policy)];
      // One check proves them all. Each counterexample takes one out of the next check.
      let unproved = invariants;
      while (unproved.length > 0) {
        const model = await solver.solve([allows, apply("not", apply("and", ...unproved.map(({ term }) => term)))]);
        if (!model) break;
        const broken = unproved.find(({ term }) => model(term) !== true);
        if (!broken) throw new Error("Z3 gave a counterexample that breaks nothing");
        problems.push(allowsTooMuch(policy, broken, variables.read(model)));
        unproved = unproved.filter((invariant) => invariant !== broken);
      }
      for (const guarantee of guarantees) {
        const model = await solver.solve([guarantee.term, apply("not", allows)]);
        if (model) problems.push(deniesTooMuch(policy, guarantee, variables.read(model)));
      }
      return problems;
    }, limits);
  } catch (error) {
    const message = `The invariants of ${type} were not proved: ${(error as Error).message}.`;
    return [problem("POLICY_PROOF_FAILED", ["rules"], message, "Simplify the rules' arithmetic, or try again.")];
  }
}

function allowsTooMuch({ type }: ActionPolicy, { name, condition, reads }: Rule, inputs: Inputs): ProofProblem {
  const message = `${type} breaks the invariant ${name}: it is allowed when ${describe(inputs, [...reads.keys()])}.`;
  const hint = `The rules must imply: ${condition.replace(/\s+/g, " ")}`;
  return { ...problem("POLICY_INVARIANT_BROKEN", ["rules"], message, hint), invariant: name, counterexample: inputs };
}

function deniesTooMuch({ type, rules }: ActionPolicy, { name }: Rule, inputs: Inputs): ProofProblem {
  const rule = rules.find((each) => !each.holds(inputs));
  const when = describe(inputs, [...(rule?.reads.keys() ?? [])]);
  const message = `${type} breaks the invariant ${name}: the rule ${rule?.name} denies it${when && ` when ${when}`}.`;
  const hint = "A well-formed hold, freeze or erratum of the service must always be allowed. Exempt it from the rule.";
  const field = ["rules", rule?.name ?? ""];
  return { ...problem("POLICY_INVARIANT_BROKEN", field, message, hint), invariant: name, counterexample: inputs };
}

function neverAllows({ type }: ActionPolicy): Problem {
  const message = `The rules of ${type} can never all hold, so it is always denied.`;
  return {
    ...problem("POLICY_NEVER_ALLOWS", ["rules"], message, "Ignore this if you mean to pause it."),
    severity: "warning",
  };
}

function describe(inputs: Inputs, names: readonly string[]): string {
  return Object.entries(pick(inputs, names))
    .map(([name, value]) => `${name} = ${JSON.stringify(value)}`)
    .join(", ");
}
