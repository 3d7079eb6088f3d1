import { sha256 } from "../../services/verdict/tree/tree.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { type Erratum, ERRATUM_TYPE, type SignedErratum } from "../../verifier-js/format/erratum.js";
import { edit } from "./edit.js";
import { envelopeOf, serviceKey } from "./keys.js";
import { ISSUED_AT } from "./receipts.js";
import { POLICY, proofOf, SERVICE_RECEIPT, serviceList, TERMS, type Variant } from "./service-receipts.js";

export const ERRATUM: Erratum = {
  issuedAt: ISSUED_AT,
  source: "operator",
  reason: "OPERATOR_STATEMENT",
  task: TERMS.task,
  job: SERVICE_RECEIPT.settlement.job,
  receipt: SERVICE_RECEIPT.settlement.receipt,
  happened: "A wrong fix got a PASS.",
  why: "The tests were too weak. Voilà.",
  changed: "The client was repaid.",
  policy: POLICY,
  nonce: sha256("nonce"),
};

interface ErratumVariant extends Pick<Variant, "list" | "note" | "signedBy"> {
  readonly erratum?: Record<string, unknown>;
  readonly entry?: Record<string, unknown>;
  readonly payload?: string;
  readonly type?: string;
}

/** The usual erratum with some changes, as the API gives it. Whatever depends on a changed part is made to fit it. */
export function signedErratum(variant: ErratumVariant = {}): Required<SignedErratum> {
  const erratum = edit(ERRATUM, variant.erratum ?? {});
  const payload = Buffer.from(variant.payload ?? canonicalBytes(erratum));
  const id = sha256(payload);
  const allowing = { action_type: "erratum.sign", target_resource: `task:${TERMS.task}`, parameters: { erratum: id } };
  return {
    id,
    erratum,
    envelope: envelopeOf(variant.type ?? ERRATUM_TYPE, payload, variant.signedBy ?? serviceKey),
    keyList: variant.list ? serviceList(variant.list) : SERVICE_RECEIPT.keyList,
    journal: proofOf("", "", { ...variant, entry: { ...allowing, ...variant.entry } }),
  };
}

export const SIGNED_ERRATUM = signedErratum();
