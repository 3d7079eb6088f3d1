import { formatPublicKey } from "../../../verifier-js/crypto/public-key.js";
import { edit } from "../edit.js";
import { spoiled } from "../evm-signatures.js";
import { evmKey, listed } from "../keys.js";
import { ISSUED_AT, SECOND_AFTER, SECOND_BEFORE } from "../receipts.js";
import { POLICY, SERVICE_RECEIPT, serviceReceipt, settlementKey, TERMS, type Variant } from "../service-receipts.js";
import { type Vector, vector } from "../vector.js";

const OTHERS = { job: POLICY, patch: POLICY, payee: TERMS.client, verdict: "FAIL", receipt: POLICY };

const UNSIGNED: Record<string, Variant> = {
  "other-chain": { domain: { chainId: 1 } },
  "other-contract": { domain: { contract: TERMS.token } },
  "unlisted-key": { settledBy: evmKey("stranger") },
  "key-of-other-role": { list: { "keys.3.role": "service" } },
  "key-of-other-algorithm": { list: { "keys.3": listed({ ...settlementKey, algorithm: "secp256r1" }, "settlement") } },
};

const retired = (notAfter: string) =>
  serviceReceipt({ list: { "keys.3.status": "retired", "keys.3.notAfter": notAfter } });

export const settlementCases: Vector[] = [
  ...Object.entries(OTHERS).map(([name, value]) =>
    vector(
      `settlement-other-${name}`,
      "SETTLEMENT_CONTRADICTS_RECEIPT",
      serviceReceipt({ message: { [name]: value } }),
    ),
  ),
  vector(
    "settlement-signed-for-fail",
    "SETTLEMENT_SIGNATURE_INVALID",
    edit(serviceReceipt({ message: { verdict: "FAIL" } }), { "settlement.verdict": "PASS" }),
  ),
  ...Object.entries(UNSIGNED).map(([name, variant]) =>
    vector(`settlement-${name}`, "SETTLEMENT_SIGNATURE_INVALID", serviceReceipt(variant)),
  ),
  ...Object.entries(spoiled(SERVICE_RECEIPT.settlement.signature)).map(([name, signature]) =>
    vector(
      `settlement-${name}`,
      "SETTLEMENT_SIGNATURE_INVALID",
      edit(SERVICE_RECEIPT, { "settlement.signature": signature }),
    ),
  ),
  vector("settlement-key-newer-than-receipt", "valid", serviceReceipt({ list: { "keys.3.notBefore": SECOND_AFTER } })),
  vector("settlement-key-retired-same-second", "valid", retired(ISSUED_AT)),
  vector("settlement-key-retired-before", "KEY_RETIRED", retired(SECOND_BEFORE)),
  vector("settlement-key-expired", "KEY_EXPIRED", serviceReceipt({ list: { "keys.3.notAfter": SECOND_BEFORE } })),
  vector("settlement-key-as-root", "ROOT_INVALID", SERVICE_RECEIPT, { root: formatPublicKey(settlementKey) }),
];
