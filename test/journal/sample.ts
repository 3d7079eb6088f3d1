import type { JournalEvent } from "../../services/journal/event.js";
import { Journal } from "../../services/journal/journal.js";
import type { LogSigner } from "../../services/journal/sign-checkpoint.js";
import { generateSecretKey, secretSigner } from "../../services/signing/signers/secret-signer.js";
import type { Database } from "../../services/store/database.js";

export const NOW = new Date("2030-01-31T12:00:00Z");
export const clock = () => NOW;

export function event(number: number, actor = "agent"): JournalEvent {
  return {
    event_type: "decision",
    actor_id: actor,
    action_type: "patch.submit",
    decision: "allow",
    parameters: { number },
  };
}

export function fill(db: Database, count: number, actor?: string) {
  const journal = new Journal(db, clock);
  return Promise.all(Array.from({ length: count }, (_, number) => journal.append(event(number, actor))));
}

export function newLog(origin = "log.example/one"): LogSigner {
  return { origin, signer: secretSigner(generateSecretKey()) };
}

export const keyOf = ({ origin, signer }: LogSigner) => ({ name: origin, publicKey: signer.key.publicKey });
