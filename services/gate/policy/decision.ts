import type { Action } from "../actions/actions.js";
import type { ActionClass } from "../actions/definition.js";
import type { Problem } from "../actions/problem.js";
import type { BrokenRule } from "./engines.js";

export type Decision = Allowed | Denied;

export interface Allowed {
  readonly allowed: true;
  readonly code: "ALLOWED";
  /** One line for the journal. It names rules and fields, never their values. */
  readonly reason: string;
  /** The policy's hash. */
  readonly policy: string;
  /** The checked copy. Act on this one. */
  readonly action: Action;
  readonly class: ActionClass;
  readonly engine: "cel" | "z3";
  readonly factsDigest: string;
}

export const DENIAL_CODES = [
  "ACTION_UNKNOWN",
  "ACTION_INVALID",
  "ROLE_FORBIDDEN",
  "FACTS_INVALID",
  "FACTS_INCONSISTENT",
  "RULES_BROKEN",
  "UNDECIDED",
] as const;

export interface Denied {
  readonly allowed: false;
  readonly code: (typeof DENIAL_CODES)[number];
  readonly reason: string;
  readonly policy: string;
  /** Present once the action has passed its schema and role. */
  readonly action?: Action;
  /** Each unknown, missing or ill-typed field. */
  readonly problems: readonly Problem[];
  readonly broken: readonly BrokenRule[];
}
