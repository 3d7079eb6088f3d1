import { z } from "zod";
import { addressOf } from "../../../verifier-js/crypto/secp256k1.js";
import { readJsonFile } from "../../../verifier-js/encoding/read-json-file.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { signDigest } from "../sign-digest.js";
import { secretSigner } from "../signers/secret-signer.js";
import type { EvmSigner } from "../signers/signer.js";
import { decryptKeystore, encryptKeystore, type Keystore, keystoreSchema } from "./keystore.js";

const FORMAT = "fixbond-wallet-v1";

const plainSchema = z.object({
  format: z.literal(FORMAT),
  address: z.string().regex(/^0x[0-9a-f]{40}$/),
  secret: z.string().regex(/^[0-9a-f]{64}$/),
});

export interface Wallet {
  readonly path: string;
  /** Null for a keystore that does not say. An encrypted wallet's is only a claim until it is unlocked. */
  readonly address: string | null;
  readonly encrypted: boolean;
  /** Asks for the passphrase only if there is one. */
  unlock(passphrase: () => Promise<string>): Promise<EvmSigner>;
}

/** The content of a new wallet's file, and its address. */
export async function formatWallet(secret: string, passphrase?: string): Promise<{ address: string; content: object }> {
  const { address } = signerOf(secret);
  if (passphrase === undefined) return { address, content: { format: FORMAT, address, secret } };
  return { address, content: { address: address.slice(2), ...(await encryptKeystore(secret, passphrase)) } };
}

export function parseWallet(content: Uint8Array, path: string): Wallet {
  const signerFor = (secret: string, address: string | null): EvmSigner => {
    const signer = quietly(path, () => signerOf(secret));
    // Money is sent to the address that the file shows, so it must be the key's.
    if (address !== null && signer.address !== address) throw invalid(path);
    return signer;
  };
  const file = quietly(path, () => z.union([plainSchema, keystoreSchema]).parse(readJsonFile(content, "The wallet")));
  if ("secret" in file) {
    const signer = signerFor(file.secret, file.address);
    return { path, address: signer.address, encrypted: false, unlock: () => Promise.resolve(signer) };
  }
  const address = addressIn(file);
  const unlock: Wallet["unlock"] = async (ask) => signerFor(await decryptKeystore(file, await ask()), address);
  return { path, address, encrypted: true, unlock };
}

function addressIn({ address }: Keystore): string | null {
  return address === undefined ? null : `0x${address.slice(-40).toLowerCase()}`;
}

function signerOf(secret: string): EvmSigner {
  const signer = secretSigner({ algorithm: "secp256k1", secret });
  return { address: addressOf(signer.key.publicKey), signDigest: (digest) => signDigest(signer, digest) };
}

/** The cause is dropped, because a parser's message can quote the secret. */
function quietly<T>(path: string, parse: () => T): T {
  try {
    return parse();
  } catch {
    throw invalid(path);
  }
}

function invalid(path: string): Refusal {
  return new Refusal("WALLET_INVALID", `${path} is not a wallet, or it is damaged.`, {
    hint: "Give a file from `fixbond wallet create`, or an Ethereum keystore of version 3.",
    path,
  });
}
