import { createHash, randomBytes } from "node:crypto";

/** The prefix lets a scanner for leaked secrets recognise one. */
export const TOKEN_PATTERN = /^fxb_[0-9a-f]{64}$/;

export function newTokenSecret(): string {
  return `fxb_${randomBytes(32).toString("hex")}`;
}

/** A token is 256 random bits, so a fast hash is as safe as a slow one. */
export function hashToken(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}
