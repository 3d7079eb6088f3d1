import { randomBytes } from "node:crypto";
import { hashMessage } from "viem/utils";
import { addressOf, recoverKey } from "../../../verifier-js/crypto/secp256k1.js";
import { setAddressOfAccount } from "../../gate/records/people.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Caller } from "../caller.js";
import { checkWalletChange } from "./check-wallet-change.js";
import { type AccountParts, recordChange } from "./record-change.js";
import type {} from "./tables.js";

const CHALLENGE_MS = 10 * 60_000;

/** A message for the wallet to sign. It takes the place of the account's earlier one. */
export async function challengeWallet(
  { db, clock }: AccountParts,
  caller: Caller,
  { address, service }: { address: string; service: string },
): Promise<{ message: string; expiresAt: string }> {
  const expiry = new Date(clock().getTime() + CHALLENGE_MS);
  const message = [
    "fixbond: let this account act for my wallet. Sign only if the account is yours.",
    "",
    `Service: ${service}`,
    `Account: ${caller.name}`,
    `Role: ${caller.role}`,
    `Wallet: ${address}`,
    `Nonce: ${randomBytes(16).toString("hex")}`,
    `Expires: ${expiry.toISOString()}`,
  ].join("\n");
  const challenge = { address, message, expires_at: expiry, used_by: null };
  await db
    .insertInto("wallet_challenges")
    .values({ account: caller.name, ...challenge })
    .onConflict((conflict) => conflict.column("account").doUpdateSet(challenge))
    .execute();
  return { message, expiresAt: expiry.toISOString() };
}

/** Uses up the account's challenge, and makes the wallet that signed it the account's. */
export function proveWallet(
  parts: AccountParts,
  caller: Caller,
  { address, signature }: { address: string; signature: string },
): Promise<void> {
  const account = caller.name;
  return parts.db.transaction().execute(async (transaction) => {
    const challenge = await transaction
      .selectFrom("wallet_challenges")
      .selectAll()
      .where((where) => where.and({ account, address }))
      .forUpdate()
      .executeTakeFirst();
    if (challenge?.used_by === caller.session) return;
    if (!challenge || challenge.used_by !== null || challenge.expires_at <= parts.clock()) {
      const hint = `Get a new one. It serves once, and for ${CHALLENGE_MS / 60_000} minutes.`;
      throw new Refusal("CHALLENGE_NOT_OPEN", "The account has no open challenge for that wallet.", { hint });
    }
    if (signerOf(challenge.message, signature) !== address) {
      const hint = "Sign the challenge's message unchanged, with personal_sign, and send the 65 bytes in hex.";
      throw new Refusal("SIGNATURE_INVALID", "That is not the wallet's signature.", { hint, path: "signature" });
    }
    await checkWalletChange(transaction, account, address);
    const used = { used_by: caller.session };
    await transaction.updateTable("wallet_challenges").set(used).where("account", "=", account).execute();
    await setAddressOfAccount(transaction, account, address);
    await recordChange(parts, transaction, caller, {
      action: "account.prove_wallet",
      account,
      parameters: { address },
    });
  });
}

function signerOf(message: string, signature: string): string | undefined {
  const hex = /^(?:0x)?([0-9a-f]{130})$/i.exec(signature.trim())?.[1];
  if (hex === undefined) return undefined;
  const bytes = Buffer.from(hex, "hex");
  // Some hardware wallets count v from 0.
  if (bytes.readUInt8(64) < 2) bytes.writeUInt8(bytes.readUInt8(64) + 27, 64);
  const key = recoverKey(bytes, hashMessage(message, "bytes"));
  return key && addressOf(key);
}
