import { z } from "zod";
import type { Seal } from "./seal.js";

const digest = z.hex().length(64);
const count = z.int().nonnegative();
const texts = z.array(z.string());

const sealSchema: z.ZodType<Seal> = z.object({
  format: z.literal(1),
  salt: digest,
  files: z.object({
    settings: digest,
    bugReport: digest,
    baseTree: digest,
    hiddenTests: digest,
    reference: digest.nullable(),
    alternatives: digest.exactOptional(),
    wrong: digest.exactOptional(),
  }),
  environment: z
    .object({ python: z.string(), packages: z.array(z.object({ requirement: z.string(), hashes: texts })) })
    .nullable(),
  admitted: z.boolean(),
  diagnostics: z.array(
    z.object({ code: z.string(), severity: z.enum(["error", "warning", "note"]), message: z.string() }),
  ),
  limits: z.object({ seconds: z.int().positive(), memoryMb: z.int().positive() }),
  tests: z.object({ hidden: texts, regression: texts, inProcess: texts }),
  delegations: z.record(z.string(), z.record(z.string(), texts)),
  strength: z.object({ tried: count, caught: count, undecided: count, seconds: count }).exactOptional(),
  survivors: z
    .array(z.object({ change: z.string(), evidence: z.string().exactOptional(), patch: z.string().exactOptional() }))
    .exactOptional(),
});

export function isSeal(value: unknown): value is Seal {
  return sealSchema.safeParse(value).success;
}
