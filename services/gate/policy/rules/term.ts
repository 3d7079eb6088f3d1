export type Operator = "and" | "or" | "not" | "if" | "==" | "<" | "<=" | "+" | "-" | "*" | "div";

/** A formula over booleans and unbounded integers. It has a value for all inputs: no operation can fail. */
export type Term =
  | { readonly op: "constant"; readonly value: boolean | bigint }
  | { readonly op: "variable"; readonly name: string; readonly sort: "bool" | "int" }
  | Membership
  | { readonly op: Operator; readonly args: readonly Term[] };

export interface Membership {
  readonly op: "member";
  /** The name of a fact that is a list. */
  readonly list: string;
  readonly item: Term;
}

export function constant(value: boolean | bigint): Term {
  return { op: "constant", value };
}

export function apply(op: Operator, ...args: readonly Term[]): Term {
  return { op, args };
}
