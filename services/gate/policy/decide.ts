import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { sha256 } from "../../verdict/tree/tree.js";
import { parseAction, parseFacts } from "../actions/parse-action.js";
import type { Problem } from "../actions/problem.js";
import type { Decision, Denied } from "./decision.js";
import { evaluateWithCel } from "./engines.js";
import type { Policy } from "./policy.js";
import { proveOnce, type ProveOnceOptions } from "./prove-once.js";
import { inputsOf } from "./rules/scope.js";

/** Decides one action. Both inputs are checked here, and it never throws: whatever goes wrong is a denial. */
export async function decide(
  policy: Policy,
  action: unknown,
  facts: unknown,
  options?: ProveOnceOptions,
): Promise<Decision> {
  try {
    return await decideOrThrow(policy, action, facts, options);
  } catch (error) {
    return deny(policy, "UNDECIDED", `No decision was reached: ${error instanceof Error ? error.message : "an error"}`);
  }
}

async function decideOrThrow(
  policy: Policy,
  asked: unknown,
  observed: unknown,
  options?: ProveOnceOptions,
): Promise<Decision> {
  const parsed = parseAction(asked);
  if (!parsed.ok) return refuse(policy, actionCode(parsed.problems), parsed.problems);
  const action = parsed.value;
  const rules = policy.actions.get(action.type);
  if (!rules) return { ...deny(policy, "ACTION_UNKNOWN", `The policy has no file for ${action.type}.`), action };
  const facts = parseFacts(action.type, observed);
  if (!facts.ok) return { ...refuse(policy, "FACTS_INVALID", facts.problems), action };

  const inputs = inputsOf(action, facts.value);
  const engine = rules.class >= "R3" ? "z3" : "cel";
  const finding = engine === "z3" ? await proveOnce(rules, inputs, options) : evaluateWithCel(rules, inputs);
  if (finding.kind !== "holds") {
    const { kind, broken } = finding;
    const [code, lead] =
      kind === "broken"
        ? (["RULES_BROKEN", "Broken rules"] as const)
        : (["FACTS_INCONSISTENT", "The facts contradict each other"] as const);
    return { ...deny(policy, code, `${lead}: ${broken.map(({ rule }) => rule).join(", ")}.`), action, broken };
  }
  const reason = engine === "z3" ? "Z3 proved every rule." : "Every rule holds.";
  const factsDigest = digestOf(facts.value);
  return {
    allowed: true,
    code: "ALLOWED",
    reason,
    policy: policy.hash,
    action,
    class: rules.class,
    engine,
    factsDigest,
  };
}

/** The SHA-256 of a value's RFC 8785 form. */
export function digestOf(value: object): string {
  return sha256(canonicalBytes(value));
}

function actionCode([first]: readonly Problem[]): Denied["code"] {
  return first?.code === "ACTION_UNKNOWN" || first?.code === "ROLE_FORBIDDEN" ? first.code : "ACTION_INVALID";
}

function refuse(policy: Policy, code: Denied["code"], problems: readonly Problem[]): Denied {
  const more = problems.length > 1 ? ` (${problems.length - 1} more)` : "";
  return { ...deny(policy, code, `${problems[0]?.message}${more}`), problems };
}

function deny(policy: Policy, code: Denied["code"], reason: string): Denied {
  return { allowed: false, code, reason, policy: policy.hash, problems: [], broken: [] };
}
