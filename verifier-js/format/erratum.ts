import { envelopeShape } from "./envelope.js";
import { journalProofShape } from "./journal-proof.js";
import { digest, matching, text, time } from "./scalars.js";
import { closedObject, nullable, openObject, type TypeOf } from "./shape.js";

/** The signature covers this type, so an erratum cannot pass for a receipt, nor a receipt for an erratum. */
export const ERRATUM_TYPE = "application/vnd.fixbond.erratum.v1+json";

export const MAX_ERRATUM_TEXT = 1000;
export const MAX_ERRATA = 1000;
export const MAX_ERRATA_BYTES = 16 * 1024 * 1024;

const words = text(MAX_ERRATUM_TEXT);

// `source` and `reason` are not enumerations: the words say it all, so an older verifier can show a newer erratum.
export const erratumShape = openObject({
  issuedAt: time,
  source: matching(/^[a-z0-9-]{1,32}$/, "a lower-case name"),
  reason: matching(/^[A-Z0-9_]{1,64}$/, "a code in upper case"),
  task: digest,
  job: nullable(digest),
  receipt: nullable(digest),
  happened: words,
  why: words,
  changed: words,
  policy: digest,
  nonce: digest,
});

/** An erratum's signed content. */
export type Erratum = TypeOf<typeof erratumShape>;

export const signedErratumShape = closedObject(
  { envelope: envelopeShape, keyList: envelopeShape, journal: journalProofShape },
  // Copies for people and pages to read. A verifier requires that they say what was signed.
  { id: digest, erratum: openObject({}) },
);

export type SignedErratum = TypeOf<typeof signedErratumShape>;
