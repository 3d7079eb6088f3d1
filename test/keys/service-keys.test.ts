import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { secp256k1 } from "@noble/curves/secp256k1.js";
import { recoverAddress } from "viem";
import { expect, test } from "vitest";
import { changeList } from "../../services/signing/keys/change-list.js";
import { KeyStore } from "../../services/signing/keys/key-store.js";
import { openJournalSigner } from "../../services/signing/keys/open-journal-signer.js";
import { openLocalSigner } from "../../services/signing/keys/open-local-signer.js";
import { openServiceKeys } from "../../services/signing/keys/open-service-keys.js";
import { serviceAddresses } from "../../services/signing/keys/service-addresses.js";
import { signDigest } from "../../services/signing/sign-digest.js";
import type { EvmSigner } from "../../services/signing/signers/signer.js";
import { evmKey, seedOf } from "../../vectors/generator/keys.js";
import { formatPublicKey, keyId, parsePublicKey } from "../../verifier-js/crypto/public-key.js";
import { addressOf } from "../../verifier-js/crypto/secp256k1.js";
import { workspace } from "../receipt/workspace.js";

const now = new Date();
const DIGEST = "d1".repeat(32);
const KMS = evmKey("kms");

async function signerAddress(signer: EvmSigner): Promise<string> {
  return (
    await recoverAddress({ hash: `0x${DIGEST}`, signature: `0x${await signer.signDigest(DIGEST)}` })
  ).toLowerCase();
}

function opensslCommand(save: (name: string, content: Uint8Array) => string): string[] {
  // SEC 1's ECPrivateKey, around the secret.
  const der = Buffer.from(`302e0201010420${Buffer.from(seedOf("kms")).toString("hex")}a00706052b8104000a`, "hex");
  return ["--", "openssl", "pkeyutl", "-sign", "-keyform", "DER", "-inkey", save("kms.der", der)];
}

test("a development home that only judged so far gets the service's keys, once and under the same root", async () => {
  const { home } = workspace();
  const before = await openLocalSigner(home, now);
  const [journal, keys, addresses] = await Promise.all([
    openJournalSigner(home, now),
    openServiceKeys(home, now),
    serviceAddresses(home, now),
  ]);
  expect(keys.trust).toMatchObject({ root: before.trust.root, digest: journal.trust.digest, list: { serial: 2 } });
  expect(keys.trust.list.keys.map(({ role }) => role)).toEqual(["local", "service", "settlement", "journal"]);
  expect(addresses).toEqual({
    settlement: await signerAddress(keys.settlement),
    wallet: await signerAddress(keys.wallet),
  });
  expect(addresses.wallet).not.toBe(addresses.settlement);

  await changeList(home, { kind: "revoke", id: keyId(journal.signer.key) }, { now });
  const replaced = await openJournalSigner(home, now);
  expect(replaced.origin).toBe(journal.origin);
  expect(replaced.signer.key).not.toEqual(journal.signer.key);
});

test("the store hands out no signer that can move money, and an exposed wallet is not used", async () => {
  const { home } = workspace();
  const { trust } = await openServiceKeys(home, now);
  await KeyStore.locked(home, async (store) => {
    const gated = trust.list.keys.filter(({ role }) => role === "service" || role === "settlement");
    for (const key of [...gated, await store.wallet()])
      await expect(store.signer(key)).rejects.toThrow("Only the gate");
  });
  chmodSync(join(home, "keys/gas-wallet.key"), 0o644);
  await expect(openServiceKeys(home, now)).rejects.toMatchObject({ code: "KEY_FILE_EXPOSED" });
});

test("every form of a KMS's answer becomes the one signature that the contract takes", async () => {
  const message = Buffer.from(DIGEST, "hex");
  const expected = Buffer.from(KMS.sign(message));
  const low = secp256k1.Signature.fromBytes(expected.subarray(0, 64));
  const high = new secp256k1.Signature(low.r, secp256k1.Point.Fn.ORDER - low.s);
  const answering = (answer: Uint8Array) => signDigest({ key: KMS, sign: () => Promise.resolve(answer) }, DIGEST);
  for (const answer of [low.toBytes("der"), high.toBytes("der"), low.toBytes(), high.toBytes(), expected]) {
    expect(await answering(answer)).toBe(expected.toString("hex"));
  }
  const hashedAgain = secp256k1.sign(message, seedOf("kms"), { format: "der" });
  for (const answer of [hashedAgain, evmKey("other").sign(message), low.toBytes("der").subarray(0, -1), Buffer.of()]) {
    await expect(answering(answer)).rejects.toMatchObject({ code: "SIGNER_FAILED" });
  }
});

test("the settlement key and the wallet can sit behind OpenSSL, as docs/keys.md shows", async () => {
  const { home, save, fixbond } = workspace();
  const command = opensslCommand(save);
  const key = formatPublicKey(KMS);
  expect(fixbond(["keys", "new", "--key", formatPublicKey(evmKey("other")), ...command]).stderr).toContain(
    "SIGNER_FAILED",
  );
  expect(fixbond(["keys", "new", "--key", key, ...command]).status).toBe(0);
  expect(fixbond(["keys", "issue", "--role", "settlement", "--key", key]).stdout).toContain(addressOf(KMS.publicKey));
  expect(fixbond(["keys", "wallet", "--key", key, ...command]).stdout).toBe(`${addressOf(KMS.publicKey)}\n`);
  const { settlement, wallet } = await openServiceKeys(home, now);
  expect([await signerAddress(settlement), await signerAddress(wallet)]).toEqual(
    Array(2).fill(addressOf(KMS.publicKey)),
  );
});

test("a wallet is never replaced, and its key is in no list", () => {
  const { home, save, fixbond } = workspace();
  const { address, key } = JSON.parse(fixbond(["keys", "wallet", "--json"]).stdout);
  expect(addressOf(parsePublicKey(key)!.publicKey)).toBe(address);
  const saved = readFileSync(join(home, "keys/gas-wallet.key"));
  const command = opensslCommand(save);
  expect(fixbond(["keys", "wallet", "--key", formatPublicKey(KMS), ...command]).stderr).toContain("WALLET_EXISTS");
  expect(readFileSync(join(home, "keys/gas-wallet.key"))).toEqual(saved);
  expect(fixbond(["keys", "list"]).stdout).not.toContain(address);
});
