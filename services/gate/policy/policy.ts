import type { Diagnostic } from "../../verdict/diagnostic.js";
import type { ActionType } from "../actions/actions.js";
import type { ActionClass } from "../actions/definition.js";
import type { Rule } from "./rules/compile-rule.js";
import type { Inputs } from "./rules/scope.js";

/** A policy that has been checked and proved. It never changes: a reload makes another. */
export interface Policy {
  readonly hash: string;
  readonly actions: ReadonlyMap<ActionType, ActionPolicy>;
}

export interface ActionPolicy {
  readonly type: ActionType;
  readonly class: ActionClass;
  /** From the action's definition. */
  readonly consistency: readonly Rule[];
  readonly rules: readonly Rule[];
}

export interface PolicyDiagnostic extends Diagnostic {
  /** Both count from 1. */
  readonly line?: number;
  readonly column?: number;
  /** With POLICY_INVARIANT_BROKEN: the invariant's name, and inputs that the policy decides wrongly. */
  readonly invariant?: string;
  readonly counterexample?: Inputs;
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}
