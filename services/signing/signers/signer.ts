import type { PublicKey } from "../../../verifier-js/crypto/public-key.js";

/** Whatever holds a secret key. Callers never see the secret, nor depend on the algorithm. */
export interface Signer {
  readonly key: PublicKey;
  sign(message: Uint8Array): Promise<Uint8Array>;
}
