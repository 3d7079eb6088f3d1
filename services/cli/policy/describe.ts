import type { Decision } from "../../gate/policy/decision.js";
import { placeOf } from "../../gate/policy/load-policy.js";
import type { PolicyDiagnostic } from "../../gate/policy/policy.js";
import { diagnosticLines } from "../output.js";

export function placedLines(diagnostics: readonly PolicyDiagnostic[]): string[] {
  return diagnostics.flatMap((diagnostic) =>
    diagnosticLines({ ...diagnostic, path: placeOf(diagnostic) || undefined }),
  );
}

export function decisionLines(decision: Decision): string[] {
  if (decision.allowed) {
    return [`Allowed: ${decision.action.type} (${decision.class}). ${decision.reason}`, `  policy ${decision.policy}`];
  }
  return [
    decision.problems.length > 0 ? `Denied [${decision.code}]` : `Denied: ${decision.reason} [${decision.code}]`,
    ...decision.broken.flatMap(({ rule, condition, core }) => [
      `  ${rule}: ${condition.trim().replace(/\s+/g, " ")}`,
      ...Object.entries(core).map(([name, value]) => `    ${name} = ${JSON.stringify(value)}`),
    ]),
  ];
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
