import type { PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { signEnvelope } from "../sign-envelope.js";
import { addNewKey } from "./development-keys.js";
import { KeyStore, signerOf } from "./key-store.js";

/** Gives this host a key that the root can then issue: a new key file, or a key behind an external command. */
export async function addHostKey(
  home: string,
  external?: { key: PublicKey; command: [string, ...string[]] },
): Promise<PublicKey> {
  if (!external) return (await KeyStore.locked(home, addNewKey)).key;
  const provider = { provider: "command", ...external } as const;
  // A trial now finds a wrong command before the root is brought out. Its type keeps it from passing for anything else.
  await signEnvelope(signerOf(provider), "application/vnd.fixbond.trial", new Uint8Array());
  return (await KeyStore.locked(home, (store) => store.add(provider))).key;
}
