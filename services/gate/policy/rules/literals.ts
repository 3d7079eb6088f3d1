import type { ASTNode } from "@marcbachmann/cel-js";
import { quoted } from "../../actions/problem.js";
import { type TypeName, VALUE_TYPES } from "../../actions/value-types.js";
import { type Integer, integer } from "./arithmetic.js";
import { ENCODINGS, type Scalar } from "./encoding.js";
import { mistyped, untranslatable } from "./rule-error.js";
import { constant, type Term } from "./term.js";

/** In a rule, a time is an int. */
export type Typed = Integer | { readonly type: Exclude<TypeName, "int" | "time" | "addresses">; readonly term: Term };

/** A string literal has the type of what it is compared with, and must be a value of it. That catches a misspelt state. */
export function literal(node: ASTNode, value: unknown, expected: Typed["type"] | undefined): Typed {
  if (typeof value === "boolean") return { type: "bool", term: constant(value) };
  if (typeof value === "bigint") return integer(node, constant(value), [value]);
  if (typeof value !== "string") {
    throw untranslatable(node, "a double, a uint, bytes or null", "Use a whole number, a string, true or false.");
  }
  if (expected === undefined) throw mistyped(node, "this string is compared with no fact or parameter");
  if (expected === "bool" || expected === "int" || expected === "money") {
    const hint = expected === "money" ? 'Write an amount as 123 or money("123").' : "Remove the quotes.";
    throw mistyped(node, `expected ${expected}, but this is a string`, hint);
  }
  return { type: expected, term: encoded(node, value, expected) };
}

/** `money("123")`: CEL has no literal for an amount of more than 64 bits. */
export function moneyLiteral(node: ASTNode, [argument, ...others]: readonly ASTNode[]): Typed {
  if (argument?.op !== "value" || typeof argument.args !== "string" || others.length > 0) {
    throw mistyped(node, "money() takes one string literal", 'Write it as money("123").');
  }
  return { type: "money", term: encoded(argument, argument.args, "money") };
}

function encoded(node: ASTNode, value: string, type: Scalar): Term {
  const [issue] = VALUE_TYPES[type].safeParse(value).error?.issues ?? [];
  if (issue) throw mistyped(node, `${quoted(value)} is no value of the type ${type}`, `It must be ${issue.message}.`);
  return constant(ENCODINGS[type].encode(value));
}

export function isStringLiteral(node: ASTNode): boolean {
  if (node.op === "?:") return isStringLiteral(node.args[1]) && isStringLiteral(node.args[2]);
  return node.op === "value" && typeof node.args === "string";
}
