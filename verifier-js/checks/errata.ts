import canonicalize from "canonicalize";
import { signatureCheck } from "../crypto/public-key.js";
import { sha256Hex } from "../crypto/sha256-hex.js";
import { parseCanonical } from "../encoding/canonical-json.js";
import { type FileContent, readJsonFile } from "../encoding/read-json-file.js";
import { type Envelope, openEnvelope } from "../format/envelope.js";
import {
  type Erratum,
  ERRATUM_TYPE,
  erratumShape,
  MAX_ERRATA,
  MAX_ERRATA_BYTES,
  type SignedErratum,
  signedErratumShape,
} from "../format/erratum.js";
import { anyString } from "../format/scalars.js";
import { array, closedObject, isObject, nullable, requireShape } from "../format/shape.js";
import { Rejection } from "../rejection.js";
import type { VerifiedErratum } from "../result.js";
import { checkJournalProof } from "./journal-proof.js";
import { type CheckedList, checkSuccession } from "./key-list.js";
import { checkBeforeTheft } from "./service.js";
import { checkAuthority, checkNotEnded, checkSignature } from "./signer.js";

const listShape = array(signedErratumShape, 0, MAX_ERRATA);
const pageShape = closedObject({ items: listShape, next: nullable(anyString) });

interface Lists {
  /** The list that prevailed for the receipt. */
  readonly known: CheckedList;
  readonly check: (envelope: Envelope) => CheckedList;
}

/** Requires that every erratum in the file is authentic. Returns those about this receipt, or about its whole task. */
export function checkErrata(
  content: FileContent,
  receipt: { readonly id: string; readonly task: string },
  lists: Lists,
): { errata: VerifiedErratum[]; errataChecked: number } {
  const all = new Map(
    readErrata(content).map((signed, index) => {
      try {
        return checkErratum(signed, lists);
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        // The checks are those of a receipt, and so are their words.
        const cause = `${error.message.replace(/\breceipt\b/g, "erratum")} (${error.code})`;
        throw new Rejection("ERRATUM_INVALID", `Erratum ${index + 1} in the file is not authentic. ${cause}`);
      }
    }),
  );
  const errata = [...all]
    .filter(([, one]) => (one.receipt === null ? one.task === receipt.task : one.receipt === receipt.id))
    .map(([id, erratum]) => ({ id, erratum }));
  return { errata, errataChecked: all.size };
}

function readErrata(content: FileContent): readonly SignedErratum[] {
  const what = "The errata's file";
  const value = readJsonFile(content, what, MAX_ERRATA_BYTES);
  if (!isObject(value)) return requireShape(listShape, value, "ERRATA_MALFORMED", what);
  if (!Object.hasOwn(value, "items")) return [requireShape(signedErratumShape, value, "ERRATA_MALFORMED", what)];
  const { items, next } = requireShape(pageShape, value, "ERRATA_MALFORMED", what);
  if (next !== null) throw new Rejection("ERRATA_INCOMPLETE", `${what} is one page of a longer list.`);
  return items;
}

function checkErratum(signed: SignedErratum, { known, check }: Lists): [id: string, Erratum] {
  const what = "The erratum";
  const embedded = check(signed.keyList);
  // A thief would attach a list from before the revocation.
  const [older, prevailing] = embedded.list.serial > known.list.serial ? [known, embedded] : [embedded, known];
  checkSuccession(older, prevailing);

  const envelope = openEnvelope(signed.envelope, ERRATUM_TYPE, what);
  const key = checkSignature(envelope, prevailing.list, signatureCheck);
  const erratum = requireShape(erratumShape, parseCanonical(envelope.payload, what), "STATEMENT_MALFORMED", what);
  const { issuedAt, policy } = erratum;
  checkAuthority(key, embedded.list, "service", issuedAt);
  const id = sha256Hex(envelope.payload);
  const journalled = checkJournalProof(signed.journal, { kind: "erratum", id, policy, issuedAt }, prevailing.list.keys);
  checkNotEnded(journalled.key, issuedAt);
  for (const one of [key, journalled.key]) if (one.status === "compromised") checkBeforeTheft(one, journalled);

  if ((signed.id ?? id) !== id || !isCopy(signed.erratum ?? erratum, erratum)) {
    throw new Rejection("SIGNATURE_INVALID", "Its readable copy is not what was signed.");
  }
  return [id, erratum];
}

function isCopy(copy: object, signed: object): boolean {
  try {
    return canonicalize(copy) === canonicalize(signed);
  } catch {
    // It has no canonical form, and what was signed has one.
    return false;
  }
}
