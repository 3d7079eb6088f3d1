import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { HostError } from "../../../sandbox/host-error.js";
import { keyId, type PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { signDigest } from "../sign-digest.js";
import { signEnvelope } from "../sign-envelope.js";
import { addNewKey } from "./development-keys.js";
import { type Provider, signerOf } from "./key-file.js";
import type { Role } from "./key-rules.js";
import { KeyStore } from "./key-store.js";

export interface ExternalKey {
  readonly key: PublicKey;
  readonly command: [string, ...string[]];
}

/** Gives this host a key that the root can then issue: a new key file, or a key behind an external command. */
export async function addHostKey(home: string, external?: ExternalKey, role: Role = "local"): Promise<PublicKey> {
  const provider = external && (await tried(external));
  return KeyStore.locked(home, (store) => (provider ? store.add(provider) : addNewKey(store, role)));
}

/** The gas wallet's public key. A host that has no wallet gets a new key file, or the external key. */
export async function addWallet(home: string, external?: ExternalKey): Promise<PublicKey> {
  if (external && external.key.algorithm !== "secp256k1") {
    throw new Refusal("KEY_ALGORITHM_WRONG", "The gas wallet needs a secp256k1 key.", {
      hint: "Give `secp256k1:` and the key's bytes in hex.",
    });
  }
  const provider = external && (await tried(external));
  return KeyStore.locked(home, async (store) => {
    const key = await store.wallet(provider);
    if (!external || keyId(key) === keyId(external.key)) return key;
    throw new Refusal("WALLET_EXISTS", "This host already has another gas wallet.", {
      hint: `It may hold coins. To replace it, first move ${store.walletPath} to a safe place.`,
    });
  });
}

/** One trial signature finds a wrong command before the root is brought out. It cannot pass for any real message. */
async function tried({ key, command: [program, ...args] }: ExternalKey): Promise<Provider> {
  // Later commands start in other folders, where `./sign` would be another program.
  const command: [string, ...string[]] = [program.includes("/") ? resolve(program) : program, ...args];
  const provider: Provider = { provider: "command", key, command };
  try {
    if (key.algorithm === "secp256k1") await signDigest(signerOf(provider), randomBytes(32).toString("hex"));
    else await signEnvelope(signerOf(provider), "application/vnd.fixbond.trial", new Uint8Array());
  } catch (error) {
    throw error instanceof HostError ? new Refusal(error.code, error.message, { hint: error.hint }) : error;
  }
  return provider;
}
