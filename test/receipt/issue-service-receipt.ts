import { Journal } from "../../services/journal/journal.js";
import { proveEntry } from "../../services/journal/prove-entry.js";
import { signCheckpoint } from "../../services/journal/sign-checkpoint.js";
import { openJournalSigner } from "../../services/signing/keys/open-journal-signer.js";
import { openServiceKeys } from "../../services/signing/keys/open-service-keys.js";
import type { ServiceStatement } from "../../services/signing/make-service-statement.js";
import { assembleServiceReceipt, settlementFor } from "../../services/signing/service-receipt.js";
import { signEnvelope } from "../../services/signing/sign-envelope.js";
import type { Database } from "../../services/store/database.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { PAYLOAD_TYPE } from "../../verifier-js/format/statement.js";

/** What the gate does once it has allowed a statement, with a home's own keys and a real journal. */
export async function issueServiceReceipt(home: string, db: Database, statement: ServiceStatement) {
  const now = new Date();
  const keys = await openServiceKeys(home, now);
  const payload = canonicalBytes(statement);
  const { message, digest } = settlementFor(payload);
  const { index } = await new Journal(db, () => now).append({
    ...{ event_type: "decision", actor_id: "service", action_type: "receipt.sign", decision: "allow" },
    ...{ parameters: { receipt: message.receipt }, policy_version: statement.predicate.policy },
  });
  const parts = {
    envelope: await signEnvelope(keys.receipt, PAYLOAD_TYPE, payload),
    journal: await proveEntry(db, index, await signCheckpoint(db, await openJournalSigner(home, now), now)),
    settlement: { ...message, signature: await keys.settlement.signDigest(digest) },
  };
  return { parts, keys, ...assembleServiceReceipt(parts, keys.trust) };
}
