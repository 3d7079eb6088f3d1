import { type Field, type Problem, problem, quoted } from "../actions/problem.js";
import { decide } from "./decide.js";
import type { Decision } from "./decision.js";
import type { Example } from "./files/file-schema.js";
import type { ActionPolicy } from "./policy.js";

export interface ExampleResult {
  readonly name: string;
  /** Empty if it passed. */
  readonly problems: readonly Problem[];
}

/** The first example is complete. Each later one gives only what differs from it, and null leaves a field out. */
export function requestOf(type: string, first: Example, example: Example): { action: object; facts: object } {
  const merged = (part: "parameters" | "context" | "facts"): object =>
    Object.fromEntries(Object.entries({ ...first[part], ...example[part] }).filter(([, value]) => value !== null));
  return { action: { type, parameters: merged("parameters"), context: merged("context") }, facts: merged("facts") };
}

export async function runExamples(rules: ActionPolicy, examples: readonly Example[]): Promise<ExampleResult[]> {
  const policy = { hash: "", actions: new Map([[rules.type, rules]]) };
  const results: ExampleResult[] = [];
  for (const [index, example] of examples.entries()) {
    const { action, facts } = requestOf(rules.type, examples[0] ?? example, example);
    const decision = await decide(policy, action, facts, { minimalCores: false });
    results.push({ name: example.name, problems: compare(example, decision, index) });
  }
  return results;
}

function compare({ name, expect, broken, code }: Example, decision: Decision, index: number): Problem[] {
  const at = (...field: Field): Field => ["examples", index, ...field];
  if (decision.code === "UNDECIDED" && code !== "UNDECIDED") {
    return [
      problem("POLICY_PROOF_FAILED", at(), `${decision.reason}.`, "Simplify the rules' arithmetic, or try again."),
    ];
  }
  // A typing mistake must not pass for the denial that the example meant to show.
  if (!decision.allowed && decision.problems.length > 0 && code === undefined) {
    return decision.problems.map((each) => ({ ...each, field: at(...each.field.filter((part) => part !== "action")) }));
  }
  const wanted = code ?? (expect === "allow" ? "ALLOWED" : "RULES_BROKEN");
  const found = decision.allowed ? [] : decision.broken.map(({ rule }) => rule);
  const sameRules = broken === undefined || String(broken.toSorted()) === String(found.toSorted());
  if (decision.allowed === (expect === "allow") && decision.code === wanted && sameRules) return [];
  const list = (rules: readonly string[] = []): string => (rules.length > 0 ? ` (${rules.join(", ")})` : "");
  const message = `The example ${quoted(name)} expects ${wanted}${list(broken)}, but gets ${decision.code}${list(found)}.`;
  return [problem("POLICY_EXAMPLE_FAILED", at("expect"), message, "Correct the rule or the example.")];
}
