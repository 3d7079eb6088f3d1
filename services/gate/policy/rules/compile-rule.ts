import { Environment, ParseError, type ParseResult } from "@marcbachmann/cel-js";
import type { ActionType } from "../../actions/actions.js";
import type { TypeName } from "../../actions/value-types.js";
import { RuleError } from "./rule-error.js";
import { type Inputs, type Scope, scopeOf } from "./scope.js";
import type { Membership, Term } from "./term.js";
import { Translation } from "./translation.js";

export interface Rule {
  readonly name: string;
  /** The CEL text. */
  readonly condition: string;
  /** Each name that it reads, with the offset of its first use. */
  readonly reads: ReadonlyMap<string, number>;
  readonly term: Term;
  readonly memberships: readonly Membership[];
  /** Evaluates the text with the CEL library, which knows nothing of `term`. */
  holds(inputs: Inputs): boolean;
}

const LIMITS = { maxAstNodes: 500, maxDepth: 40, maxListElements: 200 };
const CEL_TYPES: Partial<Record<TypeName, string>> = {
  bool: "bool",
  int: "int",
  time: "int",
  // The library compares integers of any size exactly, and the translation allows no arithmetic on money.
  money: "int",
  addresses: "list<string>",
};

const environments = new Map<ActionType, Environment>();

/** Throws a RuleError unless the condition means the same to Z3 as to CEL, for all inputs. */
export function compileRule(type: ActionType, name: string, condition: string): Rule {
  const scope = scopeOf(type);
  const environment = environments.get(type) ?? environmentOf(scope);
  environments.set(type, environment);
  const program = parse(environment, condition);
  const translation = new Translation(scope);
  const term = translation.condition(program.ast);
  const { error } = program.check();
  if (error) throw new RuleError("POLICY_RULE_TYPE", error.range?.start ?? 0, error.summary, "Correct the types.");
  const { reads, memberships } = translation;
  const holds = (inputs: Inputs): boolean => program(activation(scope, reads.keys(), inputs)) === true;
  return { name, condition, reads, term, memberships, holds };
}

export function compileRules(type: ActionType, conditions: Readonly<Record<string, string>> = {}): Rule[] {
  return Object.entries(conditions).map(([name, condition]) => compileRule(type, name, condition));
}

function environmentOf(scope: Scope): Environment {
  const environment = new Environment({ limits: LIMITS })
    .registerFunction("money(string): int", (amount: string) => BigInt(amount))
    .registerVariable("parameters", "map<string, dyn>")
    .registerVariable("context", "map<string, dyn>");
  for (const [name, type] of scope) {
    if (!name.includes(".")) environment.registerVariable(name, CEL_TYPES[type] ?? "string");
  }
  return environment;
}

function parse(environment: Environment, condition: string): ParseResult {
  try {
    return environment.parse(condition);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const hint = "A rule is one CEL condition, such as: now < jobDeadline && !taskErased.";
    throw new RuleError("POLICY_RULE_SYNTAX", error.range?.start ?? 0, error.summary, hint);
  }
}

function activation(scope: Scope, names: Iterable<string>, inputs: Inputs): Record<string, unknown> {
  const [groups, facts]: [Record<string, Record<string, unknown>>, Record<string, unknown>] = [{}, {}];
  for (const name of names) {
    const input = inputs[name];
    const value = typeof input === "number" || scope.get(name) === "money" ? BigInt(String(input)) : input;
    const [head = "", member] = name.split(".");
    if (member === undefined) facts[head] = value;
    else (groups[head] ??= {})[member] = value;
  }
  return { ...facts, ...groups };
}
