import {
  entryBytes,
  entryShape,
  type JournalEntry,
  MAX_ENTRY_BYTES,
  NO_PREVIOUS,
  parseEntry,
} from "../../verifier-js/journal/entry.js";
import { MAX_DEPTH } from "../../verifier-js/encoding/parse-json.js";
import { Refusal } from "../verdict/diagnostic.js";

/** An entry without its place and time, which the journal gives it. */
export type CheckedEvent = Omit<JournalEntry, "index" | "previous" | "timestamp">;

type Required = "event_type" | "actor_id" | "action_type" | "decision";

/** What a caller records. It is public for ever, so it holds digests in place of secrets. */
export type JournalEvent = Pick<CheckedEvent, Required> & Partial<Omit<CheckedEvent, Required>>;

// The longest place, so that an event which fits here fits anywhere.
const PLACE = { index: Number.MAX_SAFE_INTEGER, previous: NO_PREVIOUS, timestamp: "2000-01-01T00:00:00Z" };

/** A copy that a verifier is sure to accept. Nothing can be taken back, so a doubtful event is refused, not mended. */
export function checkEvent(event: JournalEvent): CheckedEvent {
  const entry: JournalEntry = {
    ...PLACE,
    event_type: event.event_type,
    actor_id: event.actor_id,
    action_type: event.action_type,
    target_resource: event.target_resource ?? null,
    parameters: event.parameters ?? {},
    decision: event.decision,
    decision_reason: event.decision_reason ?? null,
    policy_version: event.policy_version ?? null,
    agent_id: event.agent_id ?? null,
    session_id: event.session_id ?? null,
  };
  const fault = entryShape.fault(entry, "$") ?? faultIn(entry, 1);
  const copy = fault === undefined ? parseEntry(entryBytes(entry)) : undefined;
  if (copy) return copy;
  const message = `The journal cannot record this event: ${fault ?? `it is over ${MAX_ENTRY_BYTES} bytes`}.`;
  throw new Refusal("JOURNAL_EVENT_INVALID", message, { hint: "Record a digest in place of that value." });
}

function faultIn(value: unknown, depth: number): string | undefined {
  if (value === null || typeof value === "boolean" || Number.isSafeInteger(value)) return undefined;
  if (typeof value === "string") return /\p{Cs}/u.test(value) ? "a text has a lone surrogate" : undefined;
  if (typeof value === "number") return "a number is not a safe integer";
  // Canonical JSON would turn a Map into {} without a word.
  const prototype: unknown = typeof value === "object" ? Object.getPrototypeOf(value) : undefined;
  if (!Array.isArray(value) && prototype !== Object.prototype && prototype !== null) return "a value is not plain JSON";
  if (depth > MAX_DEPTH) return `it is nested over ${MAX_DEPTH} levels deep`;
  // A member that is undefined is one that is left out.
  const parts: unknown[] = Array.isArray(value)
    ? value
    : Object.entries(value as object).flatMap((member) => (member[1] === undefined ? [] : member));
  for (const part of parts) {
    const fault = faultIn(part, depth + 1);
    if (fault) return fault;
  }
  return undefined;
}
