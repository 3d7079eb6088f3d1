import type { Context } from "../actions/actions.js";

/** For what the service does by itself in the course of another's request. */
export function asService(context: Context): Context {
  return { ...context, actor: "service", role: "service" };
}
