import { createHash } from "node:crypto";

/** A file name that stands for these values, on this kind of processor. */
export function cacheKey(...values: readonly unknown[]): string {
  return createHash("sha256")
    .update(JSON.stringify([process.arch, ...values]))
    .digest("hex")
    .slice(0, 32);
}
