import type { JournalEvent } from "../../journal/event.js";
import { HostError } from "../../../sandbox/host-error.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { type Action, isActionType, targetOf } from "../actions/actions.js";
import { VALUE_TYPES } from "../actions/value-types.js";
import { Denial } from "../denial.js";
import { certificateId, certify } from "../policy/certificate.js";
import type { Allowed } from "../policy/decision.js";

export function allowedEvent(decision: Allowed): JournalEvent {
  const proof = { class: decision.class, facts: decision.factsDigest, certificate: certificateId(certify(decision)) };
  const event = about(decision.action, decision.policy, proof);
  return { ...event, event_type: "decision", decision: "allow", decision_reason: decision.reason };
}

/** For an action that the policy denied, or that failed before it was allowed. */
export function deniedEvent(action: Action, policy: string, cause: unknown): JournalEvent {
  return { ...about(action, policy), event_type: "decision", decision: "deny", decision_reason: reasonOf(cause) };
}

/** For an action that was allowed by that entry, and then had no effect. */
export function voidEvent(action: Action, policy: string, entry: number, cause: unknown): JournalEvent {
  const event = about(action, policy, { entry });
  return { ...event, event_type: "execution", decision: "void", decision_reason: reasonOf(cause) };
}

/** What fails its schema could hold anything, so only a known type and a well-formed name are taken from it. */
export function unparsedEvent(input: unknown, policy: string, code: string): JournalEvent {
  const { type, context } = (input ?? {}) as { type?: unknown; context?: { actor?: unknown } | null };
  return {
    event_type: "decision",
    actor_id: VALUE_TYPES.name.safeParse(context?.actor).data ?? "unknown",
    action_type: isActionType(type) ? type : "unknown",
    decision: "deny",
    decision_reason: code,
    policy_version: policy,
  };
}

function about(action: Action, policy: string, more: object = {}): Omit<JournalEvent, "event_type" | "decision"> {
  const { actor, role, agent, session } = action.context;
  return {
    actor_id: actor,
    action_type: action.type,
    target_resource: targetOf(action),
    parameters: { ...action.parameters, role, ...more },
    policy_version: policy,
    agent_id: agent ?? null,
    session_id: session ?? null,
  };
}

/** An error's message can quote a patch or a path, so the journal gets its code, and the names of broken rules. */
function reasonOf(cause: unknown): string {
  const rules = cause instanceof Denial ? (cause.decision?.broken ?? []).map(({ rule }) => rule) : [];
  const code =
    cause instanceof Refusal ? cause.diagnostic.code : cause instanceof HostError ? cause.code : "INTERNAL_ERROR";
  return rules.length === 0 ? code : `${code}: ${rules.join(", ")}`;
}
