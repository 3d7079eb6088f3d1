import type { ASTNode } from "@marcbachmann/cel-js";

type Code = "POLICY_RULE_SYNTAX" | "POLICY_RULE_TYPE" | "POLICY_RULE_NAME_UNKNOWN" | "POLICY_RULE_UNTRANSLATABLE";

/** A mistake in a CEL condition, `offset` characters into it. */
export class RuleError extends Error {
  override readonly name = "RuleError";

  constructor(
    readonly code: Code,
    readonly offset: number,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

export function untranslatable(node: ASTNode, what: string, hint: string): RuleError {
  return new RuleError("POLICY_RULE_UNTRANSLATABLE", node.start, `${what} cannot be translated for Z3`, hint);
}

export function mistyped(node: ASTNode, message: string, hint = "Compare values of one type."): RuleError {
  return new RuleError("POLICY_RULE_TYPE", node.start, message, hint);
}
