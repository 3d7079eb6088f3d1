import { z } from "zod";
import { ISOLATIONS } from "../../verifier-js/format/isolation.js";

export const digest = z.string().regex(/^[0-9a-f]{64}$/, "Expected 64 hex digits in lower case, without 0x");
/** Requests may give an address in any case. Responses have it in lower case. */
export const address = z.string().regex(/^0x[0-9a-fA-F]{40}$/, "Expected 0x and 40 hex digits");
export const money = z
  .string()
  .regex(/^(0|[1-9][0-9]{0,77})$/, "Expected a decimal string of the token's smallest unit");
export const count = z.int().nonnegative();
/** Seconds since 1970 on the ledger's clock, which decides every deadline. */
export const ledgerTime = z.number().nonnegative();
/** By the service's own clock. */
export const instant = z.iso.datetime();
export const uuid = z.uuid();
export const accountName = z.string().regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, "Expected a-z, 0-9, dot, dash or _");

/** PostgreSQL can store neither a NUL nor half of a surrogate pair. */
export function text(max: number): z.ZodString {
  return z
    .string()
    .max(max)
    .refine((value) => !/[\0\p{Cs}]/u.test(value), "Expected text without NUL or a lone surrogate");
}

export const ROLES = ["client", "agent", "reviewer", "operator", "worker"] as const;
export const role = z.enum(ROLES);
export type Role = z.infer<typeof role>;

export const verdict = z.enum(["PASS", "FAIL", "INCONCLUSIVE"]);
export const outcome = z.enum(["pay", "refund", "unwind"]);
export const hold = z.enum(["inconclusive", "dispute", "freeze", "untrusted-key"]);

/** A sandbox, from the weakest to the strongest. */
export const isolation = z.enum(ISOLATIONS);

export const diagnostic = z.object({
  code: z.string(),
  severity: z.enum(["error", "warning", "note"]),
  message: z.string(),
  hint: z.string().optional(),
  path: z.string().optional(),
});

/** RFC 9457. Programs go by `code`, which is stable. */
export const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  hint: z.string().optional(),
  path: z.string().optional(),
});
export type Problem = z.infer<typeof problem>;

export const paging = {
  cursor: z.string().max(200).optional(),
  limit: z.coerce.number<number>().int().min(1).max(100).default(20),
};

/** `next` is the following page's `cursor`, and null on the last page. */
export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}
