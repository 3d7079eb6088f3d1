import { type Action, ACTIONS, type ActionType, type Facts } from "../../actions/actions.js";
import type { TypeName, Value } from "../../actions/value-types.js";

/** What rules can read, by the names that they use: `jobState`, `parameters.payee`, `context.role`. */
export type Scope = ReadonlyMap<string, TypeName>;
export type Inputs = Readonly<Record<string, Value>>;

export function scopeOf(type: ActionType): Scope {
  const { parameters, facts } = ACTIONS[type];
  return new Map<string, TypeName>([
    ["context.actor", "name"],
    ["context.role", "role"],
    ...Object.entries(parameters).map(([name, kind]) => [`parameters.${name}`, kind] as const),
    ...Object.entries(facts),
  ]);
}

export function inputsOf({ parameters, context }: Action, facts: Facts): Inputs {
  const named = Object.entries<Value>(parameters).map(([name, value]) => [`parameters.${name}`, value] as const);
  return { "context.actor": context.actor, "context.role": context.role, ...Object.fromEntries(named), ...facts };
}

export function pick(inputs: Inputs, names: readonly string[]): Inputs {
  return Object.fromEntries(Object.entries(inputs).filter(([name]) => names.includes(name)));
}
