// CEL's integers have 64 bits and overflow is an error; Z3's are unbounded. The two agree because arithmetic is
// accepted only where the ranges of its operands show that it can never overflow or divide by zero.
import type { ASTNode } from "@marcbachmann/cel-js";
import { untranslatable } from "./rule-error.js";
import { apply, constant, type Term } from "./term.js";

export interface Integer {
  readonly type: "int";
  readonly term: Term;
  readonly min: bigint;
  readonly max: bigint;
}

const MAX_INT = 2n ** 63n - 1n;

export function integer(node: ASTNode, term: Term, bounds: readonly bigint[]): Integer {
  const min = bounds.reduce((a, b) => (a < b ? a : b));
  const max = bounds.reduce((a, b) => (a > b ? a : b));
  if (min < -MAX_INT || max > MAX_INT) {
    const hint = 'An int or a time can be as large as 2^53 - 1. Write a large amount as money("123").';
    throw untranslatable(node, "a number that can overflow 64 bits", hint);
  }
  // A product must have a literal factor for Z3 to see that it is linear.
  return { type: "int", term: min === max ? constant(min) : term, min, max };
}

export function calculate(node: ASTNode, op: "+" | "-" | "*" | "/" | "%", a: Integer, b: Integer): Integer {
  if (op === "+") return integer(node, apply(op, a.term, b.term), [a.min + b.min, a.max + b.max]);
  if (op === "-") return integer(node, apply(op, a.term, b.term), [a.min - b.max, a.max - b.min]);
  if (op === "*") {
    if (a.min !== a.max && b.min !== b.max) {
      throw untranslatable(node, "a product of two variables", "Multiply by a constant.");
    }
    return integer(node, apply(op, a.term, b.term), [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max]);
  }
  if (b.min !== b.max || b.min <= 0n) throw untranslatable(node, "this divisor", "Divide by a positive constant.");
  const quotient = truncatedQuotient(a, b.term);
  if (op === "/") return integer(node, quotient, [a.min / b.min, a.max / b.min]);
  const bounds = a.min === a.max ? [a.min % b.min] : [a.min < 0n ? 1n - b.min : 0n, b.min - 1n];
  return integer(node, apply("-", a.term, apply("*", b.term, quotient)), bounds);
}

/** CEL rounds toward zero, and Z3 rounds down. */
function truncatedQuotient({ term, min }: Integer, divisor: Term): Term {
  const floor = apply("div", term, divisor);
  if (min >= 0n) return floor;
  const zero = constant(0n);
  return apply("if", apply("<", term, zero), apply("-", zero, apply("div", apply("-", zero, term), divisor)), floor);
}
