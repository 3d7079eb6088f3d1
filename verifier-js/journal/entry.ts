import { canonicalBytes, parseCanonical } from "../encoding/canonical-json.js";
import { anyString, count, digest, time } from "../format/scalars.js";
import { isObject, nullable, openObject, scalar, type TypeOf } from "../format/shape.js";

/** What the first entry has in place of its predecessor's hash. */
export const NO_PREVIOUS = "0".repeat(64);

export const MAX_ENTRY_BYTES = 64 * 1024;

export const entryShape = openObject({
  index: count,
  /** The leaf hash of the entry before, in hex. */
  previous: digest,
  timestamp: time,
  event_type: anyString,
  actor_id: anyString,
  action_type: anyString,
  target_resource: nullable(anyString),
  parameters: scalar<Readonly<Record<string, unknown>>>({ type: "object" }, "an object", isObject),
  decision: anyString,
  decision_reason: nullable(anyString),
  policy_version: nullable(anyString),
  agent_id: nullable(anyString),
  session_id: nullable(anyString),
});

export type JournalEntry = TypeOf<typeof entryShape>;

/** The entry's leaf in the Merkle tree. */
export function entryBytes(entry: JournalEntry): Uint8Array {
  return canonicalBytes(entry);
}

/** The reverse of `entryBytes`. Undefined unless the bytes are the canonical form of an entry. */
export function parseEntry(bytes: Uint8Array): JournalEntry | undefined {
  if (bytes.length > MAX_ENTRY_BYTES) return undefined;
  try {
    const value = parseCanonical(bytes, "The entry");
    return entryShape.fault(value, "$") === undefined ? (value as JournalEntry) : undefined;
  } catch {
    return undefined;
  }
}
