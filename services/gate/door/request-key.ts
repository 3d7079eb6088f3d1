import type { Action, ActionType } from "../actions/actions.js";
import type { Material } from "../gate.js";
import { digestOf } from "../policy/decide.js";

/** These can rightly happen again with the same parameters, so a repeat is a new request. */
const REPEATABLE: readonly ActionType[] = [
  "task.screen",
  "task.show",
  "claim.check",
  "candidate.run",
  "challenge.run",
  "hidden_tests.show",
  "fix.show",
  "job.expire",
];

/** What makes two requests the same one, so that a retry finishes the first and gets its result. */
export function requestKey({ type, parameters, context: { actor, role } }: Action, material: Material): string | null {
  if (REPEATABLE.includes(type)) return null;
  // Not the receipt, which may be released between a request and its repeat.
  if (type === "erratum.sign")
    return digestOf({ type, ...parameters, receipt: null, role, key: material.erratum?.key });
  // The operator can finish what the service began. Nobody else gets a result that was allowed to another.
  const asker = role === "service" || role === "operator" ? null : { actor, role };
  return digestOf({ type, parameters, asker });
}
