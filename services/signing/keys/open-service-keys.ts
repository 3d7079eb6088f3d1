import type { PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { addressOf } from "../../../verifier-js/crypto/secp256k1.js";
import type { ListedKey } from "../../../verifier-js/format/key-list.js";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import { signDigest } from "../sign-digest.js";
import type { EvmSigner, Signer } from "../signers/signer.js";
import { checkKeyFile, providerSchema, readKeyFile, signerOf } from "./key-file.js";
import { type InstalledList, KeyStore } from "./key-store.js";
import { listWithRoles, SERVICE_ROLES, usableKey } from "./usable-keys.js";

export interface ServiceKeys {
  readonly trust: InstalledList;
  /** Signs receipts with terms. */
  readonly receipt: Signer;
  /** Signs terms, verdicts and freezes. */
  readonly settlement: EvmSigner;
  /** Signs the service's transactions, and pays their gas. */
  readonly wallet: EvmSigner;
}

/**
 * The keys that can move money. Only the gate's executor may import this module.
 * To sign a statement that was stored earlier, give its `issuedAt`: the receipt key must have been valid by then.
 * `preferred` is the address of the settlement key that a ledger expects, which is used for as long as it may sign.
 */
export function openServiceKeys(home: string, now: Date, issuedAt = now, preferred?: string): Promise<ServiceKeys> {
  return KeyStore.reading(home, async (store) => {
    const trust = await listWithRoles(store, SERVICE_ROLES, now);
    const receipt = receiptKey(store, trust, now, formatTime(issuedAt));
    const settlement = settlementKey(store, trust, now, preferred);
    return {
      trust,
      receipt: await open(store.pathOf(receipt), receipt),
      settlement: forEvm(await open(store.pathOf(settlement), settlement)),
      wallet: forEvm(await open(store.walletPath, await store.wallet())),
    };
  });
}

/** The active key. A statement that is older than that key falls to a retired one, for as long as its grace lasts. */
function receiptKey(store: KeyStore, trust: InstalledList, now: Date, issuedAt: string): ListedKey {
  const active = usableKey(store, trust, "service", now);
  if (active.notBefore <= issuedAt) return active;
  const time = formatTime(now);
  const standing = trust.list.keys.filter((key) => key.role === "service" && key.status !== "compromised");
  return (
    standing.findLast((key) => key.notBefore <= issuedAt && time <= (key.notAfter ?? time) && store.holds(key)) ??
    active
  );
}

function settlementKey(store: KeyStore, trust: InstalledList, now: Date, preferred: string | undefined): ListedKey {
  const active = usableKey(store, trust, "settlement", now);
  const time = formatTime(now);
  const standing = trust.list.keys.filter((key) => key.role === "settlement" && key.status !== "compromised");
  const usable = standing.filter((key) => key.notBefore <= time && time <= (key.notAfter ?? time) && store.holds(key));
  return usable.find((key) => addressOf(key.publicKey) === preferred) ?? active;
}

async function open(path: string, key: PublicKey): Promise<Signer> {
  const signer = await readKeyFile(path, (value) => signerOf(providerSchema.parse(value)));
  await checkKeyFile(path, signer.key, key);
  return signer;
}

function forEvm(signer: Signer): EvmSigner {
  return { address: addressOf(signer.key.publicKey), signDigest: (digest) => signDigest(signer, digest) };
}
