import { resolve } from "node:path";
import { HostError } from "../../../sandbox/host-error.js";
import type { PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { signEnvelope } from "../sign-envelope.js";
import { addNewKey } from "./development-keys.js";
import { KeyStore, type Provider, signerOf } from "./key-store.js";

/** Gives this host a key that the root can then issue: a new key file, or a key behind an external command. */
export async function addHostKey(
  home: string,
  external?: { key: PublicKey; command: [string, ...string[]] },
): Promise<PublicKey> {
  if (!external) return (await KeyStore.locked(home, addNewKey)).key;
  const [program, ...args] = external.command;
  // Later commands start in other folders, where `./sign` would be another program.
  const command: [string, ...string[]] = [program.includes("/") ? resolve(program) : program, ...args];
  const provider: Provider = { provider: "command", key: external.key, command };
  try {
    // This finds a wrong command before the root is brought out. The type keeps it from passing for anything else.
    await signEnvelope(signerOf(provider), "application/vnd.fixbond.trial", new Uint8Array());
  } catch (error) {
    throw error instanceof HostError ? new Refusal(error.code, error.message, { hint: error.hint }) : error;
  }
  return (await KeyStore.locked(home, (store) => store.add(provider))).key;
}
