import type { ASTNode } from "@marcbachmann/cel-js";
import { quoted, suggestion } from "../../actions/problem.js";
import type { TypeName } from "../../actions/value-types.js";
import { calculate, type Integer, integer } from "./arithmetic.js";
import { ENCODINGS } from "./encoding.js";
import { isStringLiteral, literal, moneyLiteral, type Typed } from "./literals.js";
import { mistyped, RuleError, untranslatable } from "./rule-error.js";
import type { Scope } from "./scope.js";
import { apply, constant, type Membership, type Term } from "./term.js";

const SUPPORTED = "Rules can use && || ! ?: == != < <= > >= in + - * / % and money().";

/** Type-checks one CEL condition and turns it into a term with the same meaning, or throws a RuleError. */
export class Translation {
  /** Each name that the condition reads, with the offset of its first use. */
  readonly reads = new Map<string, number>();
  readonly memberships: Membership[] = [];

  constructor(private readonly scope: Scope) {}

  condition(node: ASTNode): Term {
    const { type, term } = this.value(node, "bool");
    if (type !== "bool")
      throw mistyped(node, `expected a condition, but this is ${type}`, "Compare it with something.");
    return term;
  }

  private value(node: ASTNode, expected?: Typed["type"]): Typed {
    switch (node.op) {
      case "value":
        return literal(node, node.args, expected);
      case "id":
      case ".":
        return this.variable(node);
      case "!_":
        return bool(apply("not", this.condition(node.args)));
      case "&&":
      case "||":
        return bool(apply(node.op === "&&" ? "and" : "or", ...node.args.map((side) => this.condition(side))));
      case "==":
        return bool(this.equal(...node.args));
      case "!=":
        return bool(apply("not", this.equal(...node.args)));
      case "<":
      case "<=":
        return bool(this.order(node.op, node.args[0], node.args[1]));
      case ">":
      case ">=":
        return bool(this.order(node.op === ">" ? "<" : "<=", node.args[1], node.args[0]));
      case "in":
        return bool(this.within(...node.args));
      case "?:":
        return this.choice(node, node.args, expected);
      case "-_":
        return calculate(node, "-", integer(node, constant(0n), [0n]), this.operand(node.args));
      case "+":
      case "-":
      case "*":
      case "/":
      case "%":
        return calculate(node, node.op, this.operand(node.args[0]), this.operand(node.args[1]));
      case "call":
      case "rcall":
        if (node.op === "call" && node.args[0] === "money") return moneyLiteral(node, node.args[1]);
        throw untranslatable(node, `the function ${quoted(node.args[0])}`, SUPPORTED);
      default:
        throw untranslatable(node, "a map, an index or a list that does not follow `in`", SUPPORTED);
    }
  }

  private lookUp(node: ASTNode): { name: string; type: TypeName } {
    const name = nameOf(node);
    const type = this.scope.get(name);
    if (type === undefined) {
      const hint = suggestion(name, [...this.scope.keys()]);
      throw new RuleError(
        "POLICY_RULE_NAME_UNKNOWN",
        node.start,
        `there is no fact or parameter ${quoted(name)}`,
        hint,
      );
    }
    if (!this.reads.has(name)) this.reads.set(name, node.start);
    return { name, type };
  }

  private variable(node: ASTNode): Typed {
    const { name, type } = this.lookUp(node);
    if (type === "addresses") throw untranslatable(node, "this use of a list", `Write: ADDRESS in ${name}.`);
    const term: Term = { op: "variable", name, sort: type === "bool" ? "bool" : "int" };
    return type === "int" || type === "time" ? integer(node, term, [0n, ENCODINGS[type].max]) : { type, term };
  }

  private operand(node: ASTNode): Integer {
    const value = isStringLiteral(node) ? undefined : this.value(node);
    if (value?.type === "int") return value;
    const hint = value?.type === "money" ? "An amount can overflow CEL's 64 bits: only compare it." : SUPPORTED;
    throw untranslatable(node, `arithmetic on ${value?.type ?? "a string"}`, hint);
  }

  /** Two values of one type, or an amount and a constant. */
  private pair(left: ASTNode, right: ASTNode, expected?: Typed["type"]): [Typed, Typed] {
    const swap = isStringLiteral(left);
    const first = this.value(swap ? right : left, expected);
    const second = this.value(swap ? left : right, first.type);
    const isAmount = (value: Typed): boolean =>
      value.type === "money" || (value.type === "int" && value.min === value.max);
    const [a, b] = swap ? [second, first] : [first, second];
    if (a.type === b.type || (isAmount(a) && isAmount(b))) return [a, b];
    throw mistyped(left.start < right.start ? left : right, `${a.type} and ${b.type} do not go together`);
  }

  private equal(left: ASTNode, right: ASTNode): Term {
    return apply("==", ...this.pair(left, right).map(({ term }) => term));
  }

  private order(op: "<" | "<=", left: ASTNode, right: ASTNode): Term {
    const [a, b] = this.pair(left, right);
    if (a.type === "int" || a.type === "money") return apply(op, a.term, b.term);
    throw untranslatable(left.start < right.start ? left : right, `the order of ${a.type} values`, "Use ==, != or in.");
  }

  private within(item: ASTNode, list: ASTNode): Term {
    if (list.op === "list") {
      // With no element to compare it with, the item would go unchecked.
      if (list.args.length === 0) throw mistyped(list, "nothing is in an empty list", "Write false.");
      return apply("or", ...list.args.map((element) => this.equal(item, element)));
    }
    const [{ name, type }, value] = [this.lookUp(list), this.value(item, "address")];
    if (type !== "addresses" || value.type !== "address") throw mistyped(item, `${value.type} cannot be in ${type}`);
    const membership: Membership = { op: "member", list: name, item: value.term };
    this.memberships.push(membership);
    return membership;
  }

  private choice(node: ASTNode, [test, yes, no]: [ASTNode, ASTNode, ASTNode], expected?: Typed["type"]): Typed {
    const [condition, [a, b]] = [this.condition(test), this.pair(yes, no, expected)];
    const term = apply("if", condition, a.term, b.term);
    if (a.type === "int" && b.type === "int") return integer(node, term, [a.min, a.max, b.min, b.max]);
    return { type: a.type === "int" ? "money" : a.type, term };
  }
}

function bool(term: Term): Typed {
  return { type: "bool", term };
}

function nameOf(node: ASTNode): string {
  if (node.op === "id") return node.args;
  if (node.op === ".") return `${nameOf(node.args[0])}.${node.args[1]}`;
  throw untranslatable(node, "a computed list or object", SUPPORTED);
}
