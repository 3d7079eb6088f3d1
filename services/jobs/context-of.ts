import type { Context } from "../gate/actions/actions.js";
import type { Caller } from "./caller.js";

/** Who the gate is told is asking, in background work. */
export const AS_SERVICE = { actor: "service", role: "service" } as const satisfies Context;

export function contextOf({ name, role, session }: Caller): Context {
  return { actor: name, role, session };
}
