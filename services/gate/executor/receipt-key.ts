import { HostError } from "../../../sandbox/host-error.js";
import { checkStatement } from "../../../verifier-js/checks/statement.js";
import type { Signer } from "../../signing/signers/signer.js";
import type { Work } from "./effect.js";

/** A receipt key that was valid when the payload was issued. No verifier would accept the signature of a newer one. */
export function keyForPayload(keys: Work<"receipt.sign">["keys"], payload: Uint8Array): Promise<Signer> {
  return keyValidAt(keys, checkStatement(payload).predicate.issuedAt);
}

export async function keyValidAt(keys: Work<"receipt.sign">["keys"], issuedAt: string): Promise<Signer> {
  const { receipt, trust } = await keys({ issuedAt: new Date(issuedAt) });
  const listed = trust.list.keys.find(({ publicKey }) => publicKey === receipt.key.publicKey);
  if (listed && listed.notBefore <= issuedAt) return receipt;
  const message = `This host holds no service key that was valid at ${issuedAt}, when the payload was drafted.`;
  const hint = "Ask again. If this repeats, its key was ended after the receipt was stored, and the job will unwind.";
  throw new HostError("NO_SIGNING_KEY", message, hint);
}
