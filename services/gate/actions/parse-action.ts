import { z } from "zod";
import { type Action, ACTION_TYPES, ACTIONS, type ActionType, type Facts, isActionType } from "./actions.js";
import { type Parsed, parseStrictly, problem, quoted, suggestion } from "./problem.js";
import { schemaOf, VALUE_TYPES } from "./value-types.js";

const { name, role } = VALUE_TYPES;
const OBJECT = { error: "an object" };
const context = z.strictObject(
  { actor: name, role, agent: name.exactOptional(), session: name.exactOptional() },
  OBJECT,
);
const typed = z.object({ type: z.string({ error: "an action's name" }) }, OBJECT);

function byType<Schema>(make: (type: ActionType) => Schema): Readonly<Record<ActionType, Schema>> {
  return Object.fromEntries(ACTION_TYPES.map((type) => [type, make(type)])) as Record<ActionType, Schema>;
}

export const ACTION_SCHEMAS = byType((type) =>
  z.strictObject({ type: z.literal(type), parameters: schemaOf(ACTIONS[type].parameters), context }, OBJECT),
);
export const FACT_SCHEMAS = byType((type) => schemaOf(ACTIONS[type].facts));

/** Checks an action's schema and role, which needs no facts. The result is a copy, safe from later changes. */
export function parseAction(input: unknown): Parsed<Action> {
  const head = parseStrictly(typed, input, ["action"]);
  if (!head.ok) return head;
  const { type } = head.value;
  if (!isActionType(type)) {
    const message = `There is no action ${quoted(type)}.`;
    return {
      ok: false,
      problems: [problem("ACTION_UNKNOWN", ["action", "type"], message, suggestion(type, ACTION_TYPES))],
    };
  }
  const parsed = parseStrictly(ACTION_SCHEMAS[type], input, ["action"]);
  if (!parsed.ok) return parsed;
  const { roles } = ACTIONS[type];
  if (roles.includes(parsed.value.context.role)) return { ok: true, value: parsed.value as Action };
  const message = `The role ${parsed.value.context.role} may not ask for ${type}.`;
  const hint = `It is for: ${roles.join(", ")}.`;
  return { ok: false, problems: [problem("ROLE_FORBIDDEN", ["action", "context", "role"], message, hint)] };
}

export function parseFacts(type: ActionType, input: unknown): Parsed<Facts> {
  return parseStrictly(FACT_SCHEMAS[type], input, ["facts"]);
}
