import { checkKeyList, checkRoot } from "../../../verifier-js/checks/key-list.js";
import { formatPublicKey } from "../../../verifier-js/crypto/public-key.js";
import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { KEY_LIST_TYPE, type KeyList } from "../../../verifier-js/format/key-list.js";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import { signEnvelope } from "../sign-envelope.js";
import type { Signer } from "../signers/signer.js";
import { LIST_DAYS } from "./key-rules.js";
import type { InstalledList, KeyStore } from "./key-store.js";

export function daysAfter(date: Date, days: number): string {
  return formatTime(new Date(date.getTime() + days * 86_400_000));
}

/** Signs a key list with the root, checks it as a verifier would, and installs it. */
export async function publishList(
  store: KeyStore,
  rootSigner: Signer,
  content: Pick<KeyList, "serial" | "development" | "keys">,
  now: Date,
  days = LIST_DAYS,
): Promise<InstalledList> {
  const list: KeyList = { ...content, issuedAt: formatTime(now), expiresAt: daysAfter(now, days) };
  const envelope = await signEnvelope(rootSigner, KEY_LIST_TYPE, canonicalBytes(list));
  const root = formatPublicKey(rootSigner.key);
  const installed = { root, ...checkKeyList(envelope, checkRoot(root), "The new key list") };
  await store.install(installed);
  return installed;
}
