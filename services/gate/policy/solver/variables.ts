import { ACTIONS, type ActionType } from "../../actions/actions.js";
import type { TypeName, Value } from "../../actions/value-types.js";
import type { Rule } from "../rules/compile-rule.js";
import { ENCODINGS } from "../rules/encoding.js";
import { type Inputs, type Scope, scopeOf } from "../rules/scope.js";
import { apply, constant, type Membership, type Term } from "../rules/term.js";
import type { Model } from "./solver.js";

/** The inputs that some rules read, as Z3 sees them. A list is a predicate, known only where the rules ask. */
export class Variables {
  readonly names: readonly string[];
  readonly #scope: Scope;
  readonly #memberships: readonly Membership[];

  constructor(
    private readonly type: ActionType,
    rules: readonly Rule[],
  ) {
    this.#scope = scopeOf(type);
    this.names = [...this.#scope.keys()].filter((name) => rules.some(({ reads }) => reads.has(name)));
    this.#memberships = rules.flatMap(({ memberships }) => memberships);
  }

  /** What the schemas and the role check ensure. */
  ranges(): Term[] {
    const roles = ACTIONS[this.type].roles.map((role) => this.equals("context.role", role));
    const bounds = this.names.flatMap((name) => {
      const type = this.#scope.get(name);
      if (type === undefined || type === "bool" || type === "addresses") return [];
      return [apply("<=", constant(0n), this.term(name)), apply("<=", this.term(name), constant(ENCODINGS[type].max))];
    });
    return [apply("or", ...roles), ...bounds];
  }

  equals(name: string, value: Value | undefined): Term {
    const type = this.#scope.get(name);
    if (type === undefined || value === undefined) throw new Error(`There is no input ${name}.`);
    if (typeof value === "boolean") return apply("==", this.term(name), constant(value));
    if (Array.isArray(value)) {
      const members = value.map((address) => constant(ENCODINGS.address.encode(address)));
      const isAmong = (item: Term): Term => apply("or", ...members.map((member) => apply("==", item, member)));
      return apply("and", ...this.askedOf(name).map((asked) => apply("==", asked, isAmong(asked.item))));
    }
    if (type === "bool" || type === "addresses") throw new Error(`The input ${name} is not ${type}.`);
    return apply("==", this.term(name), constant(ENCODINGS[type].encode(value)));
  }

  /** A solution, as a value for everything in the action's scope. */
  read(model: Model): Inputs {
    const valueOf = (name: string, type: TypeName): Value => {
      if (type === "bool") return model(this.term(name)) === true;
      if (type !== "addresses") return ENCODINGS[type].decode(BigInt(model(this.term(name))));
      const members = this.askedOf(name).filter((asked) => model(asked) === true);
      return [...new Set(members.map(({ item }) => String(ENCODINGS.address.decode(BigInt(model(item))))))];
    };
    return Object.fromEntries([...this.#scope].map(([name, type]) => [name, valueOf(name, type)]));
  }

  private term(name: string): Term {
    return { op: "variable", name, sort: this.#scope.get(name) === "bool" ? "bool" : "int" };
  }

  private askedOf(list: string): Membership[] {
    return this.#memberships.filter((membership) => membership.list === list);
  }
}
