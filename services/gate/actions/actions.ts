import { CHALLENGE_ACTIONS } from "./challenge-actions.js";
import type { Definition } from "./definition.js";
import { ERRATUM_ACTIONS } from "./erratum-actions.js";
import { JOB_ACTIONS } from "./job-actions.js";
import { MONEY_ACTIONS } from "./money-actions.js";
import { TASK_ACTIONS } from "./task-actions.js";
import type { Role, Value, ValuesOf } from "./value-types.js";

const DEFINED = { ...TASK_ACTIONS, ...JOB_ACTIONS, ...MONEY_ACTIONS, ...CHALLENGE_ACTIONS, ...ERRATUM_ACTIONS };

export type ActionType = keyof typeof DEFINED;
export const ACTIONS: Readonly<Record<ActionType, Definition>> = DEFINED;
export const ACTION_TYPES = Object.keys(ACTIONS) as readonly ActionType[];

/** Who asks. The caller has authenticated the account and its role. */
export interface Context {
  readonly actor: string;
  readonly role: Role;
  /** The agent whose work this concerns, for the journal. */
  readonly agent?: string;
  /** The request or run that this is part of, for the journal. */
  readonly session?: string;
}

export type ParametersOf<Type extends ActionType> = ValuesOf<(typeof DEFINED)[Type]["parameters"]>;
export type FactsOf<Type extends ActionType> = ValuesOf<(typeof DEFINED)[Type]["facts"]>;

export type Action<Type extends ActionType = ActionType> = {
  [Each in Type]: { readonly type: Each; readonly parameters: ParametersOf<Each>; readonly context: Context };
}[Type];

export type Facts = Readonly<Record<string, Value>>;

export function isActionType(type: unknown): type is ActionType {
  return typeof type === "string" && Object.hasOwn(ACTIONS, type);
}

/** What an action acts on, such as `job:3f9a…`. */
export function targetOf({ type, parameters }: Action): string {
  const { target } = ACTIONS[type];
  return `${target}:${String((parameters as Facts)[target])}`;
}
