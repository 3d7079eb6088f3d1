import { z } from "zod";
import { MAX_ERRATUM_TEXT } from "../../verifier-js/format/erratum.js";
import { digest, instant } from "./scalars.js";

const envelope = z.object({
  payloadType: z.string(),
  payload: z.string(),
  signatures: z.array(z.object({ keyid: digest, sig: z.string() })).readonly(),
});

const path = z.array(digest).readonly();

/** A signed erratum, as a verifier takes it. */
export const erratumView = z.object({
  id: digest,
  /** A copy of the envelope's payload. It is loose, since a verifier refuses a copy that lacks a member. */
  erratum: z.looseObject({
    issuedAt: instant,
    source: z.string(),
    reason: z.string(),
    task: digest,
    job: digest.nullable(),
    receipt: digest.nullable(),
    happened: z.string(),
    why: z.string(),
    changed: z.string(),
    policy: digest,
    nonce: digest,
  }),
  envelope,
  keyList: envelope,
  journal: z.object({
    entry: z.string(),
    inclusion: path,
    checkpoint: z.string(),
    lastGoodProofs: z.array(path).readonly().optional(),
  }),
});
export type ErratumView = z.infer<typeof erratumView>;

export const errataFilter = z.object({
  /** Those about this receipt, or about its whole task. */
  receipt: digest.optional(),
  /** Those about this task, or any of its receipts. */
  task: digest.optional(),
});
export type ErrataFilter = z.infer<typeof errataFilter>;

/** One paragraph that reads the same everywhere. White space of any kind becomes one space. */
const words = z
  .string()
  .overwrite((text) => text.replace(/\s+/g, " ").trim())
  .min(1)
  .max(MAX_ERRATUM_TEXT)
  .refine(
    (text) => !/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u.test(text),
    "Expected text without control characters or overrides of its direction",
  );

export const newErratum = z.strictObject({
  /** Exactly one of these two. */
  receipt: digest.optional(),
  task: digest.optional(),
  happened: words,
  why: words,
  changed: words,
  /** Needed for an erased task, whose hidden tests the words cannot be compared with. */
  unchecked: z.boolean().optional(),
});
export type NewErratum = z.infer<typeof newErratum>;
