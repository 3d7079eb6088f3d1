import type { PublicKey } from "../../../verifier-js/crypto/public-key.js";

/** Whatever holds a secret key. Callers never see the secret, nor depend on the algorithm. */
export interface Signer {
  readonly key: PublicKey;
  /** A secp256k1 key takes a 32-byte digest, and may answer in any form that `signDigest` can read. */
  sign(message: Uint8Array): Promise<Uint8Array>;
}

/** A secp256k1 key as the EVM knows it. */
export interface EvmSigner {
  /** In lower case, with 0x. */
  readonly address: string;
  /** From 32 bytes to a checked signature: r, a low s, and v of 27 or 28. Both are in hex, without 0x. */
  signDigest(digest: string): Promise<string>;
}
