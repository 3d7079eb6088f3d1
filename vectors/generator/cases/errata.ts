import { PAYLOAD_TYPE } from "../../../verifier-js/format/statement.js";
import { edit } from "../edit.js";
import { ERRATUM, SIGNED_ERRATUM as usual, signedErratum } from "../errata.js";
import { inclusionPath, journalWith, signatureLine, treeRoot } from "../journal.js";
import { keyList, localKey, strangerKey } from "../keys.js";
import { RECEIPT, SECOND_AFTER, SECOND_BEFORE } from "../receipts.js";
import { POLICY, SERVICE_KEYS, SERVICE_RECEIPT, serviceList } from "../service-receipts.js";
import { type Vector, vector } from "../vector.js";

const ofTask = signedErratum({ erratum: { receipt: null, job: null } });
const ofSibling = signedErratum({ erratum: { receipt: POLICY, job: POLICY } });
const ofOtherTask = signedErratum({ erratum: { receipt: null, job: null, task: POLICY } });
const later = signedErratum({ erratum: { source: "auditor", reason: "NEW", more: [1, true] } });
const longest = signedErratum({ erratum: { why: "🐛".repeat(1000) } });
const bare = edit(usual, { id: undefined, erratum: undefined });
const text = JSON.stringify([usual], null, 2);

// The usual erratum is entry 5. Key 1 is the service's, and key 2 the journal's.
const first = (size: number) => journalWith(usual.journal.entry, 5, size);
const stolen = (at: number, size?: number) => ({
  serial: 6,
  [`keys.${at}.status`]: "compromised",
  [`keys.${at}.lastGood`]: size && { size, root: treeRoot(first(size)).toString("hex") },
});
const retired = (at: number, notAfter: string) => ({
  serial: 6,
  [`keys.${at}.status`]: "retired",
  [`keys.${at}.notAfter`]: notAfter,
});

/** Each file, with how many errata it has and those that concern the receipt. */
const VALID: Record<string, [Vector["receipt"], number, ...(typeof usual)[]]> = {
  one: [usual, 1, usual],
  "no-copies": [bare, 1, usual],
  none: [[], 0],
  list: [[ofOtherTask, ofTask, ofSibling, usual], 4, ofTask, usual],
  twice: [[usual, bare], 1, usual],
  page: [{ items: [usual], next: null }, 1, usual],
  "utf-16-crlf": [Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}\r\n`, "utf16le"), 1, usual],
  "later-version": [later, 1, later],
  longest: [longest, 1, longest],
  "retired-since": [signedErratum({ list: retired(1, SECOND_AFTER) }), 1, usual],
  "stolen-since": [signedErratum({ list: stolen(1, 7) }), 1, usual],
  "stolen-since-further-proof": [
    edit(signedErratum({ list: stolen(2, 12) }), { "journal.lastGoodProofs": [inclusionPath(first(12), 5)] }),
    1,
    usual,
  ],
};

const MALFORMED = {
  text: '"errata"',
  receipt: SERVICE_RECEIPT,
  "no-proof": [edit(usual, { journal: undefined })],
  "further-member": edit(usual, { note: "Withdrawn." }),
  "page-without-next": { items: [usual] },
  "page-further-member": { items: [], next: null, total: 0 },
  "too-many": Array<object>(1001).fill({}),
};

const INVALID = {
  altered: edit(bare, { "envelope.payload": ofSibling.envelope.payload }),
  "altered-among-others": [usual, edit(ofOtherTask, { "envelope.signatures": usual.envelope.signatures })],
  "copy-altered": edit(usual, { "erratum.changed": "Nothing." }),
  "copy-surrogate": edit(usual, { "erratum.changed": "\ud800" }),
  "copy-true-for-one": edit(later, { "erratum.more": [true, true] }),
  "id-altered": edit(usual, { id: POLICY }),
  "other-root": edit(usual, { keyList: keyList({ keys: SERVICE_KEYS }, strangerKey) }),
  "list-conflict": signedErratum({ list: { issuedAt: SECOND_BEFORE } }),
  "list-expired": signedErratum({ list: { serial: 4, expiresAt: SECOND_BEFORE } }),
  "by-a-stranger": signedErratum({ signedBy: strangerKey }),
  "by-the-local-key": signedErratum({ signedBy: localKey }),
  "receipts-type": signedErratum({ type: PAYLOAD_TYPE }),
  "receipts-envelope": edit(SERVICE_RECEIPT, { settlement: undefined }),
  "not-canonical": signedErratum({ payload: JSON.stringify(ERRATUM) }),
  "no-why": signedErratum({ erratum: { why: undefined } }),
  "why-long": signedErratum({ erratum: { why: "x".repeat(1001) } }),
  "entry-of-another": edit(usual, { journal: ofTask.journal }),
  "entry-denies": signedErratum({ entry: { decision: "deny" } }),
  "entry-of-a-receipt": signedErratum({ entry: { action_type: "receipt.sign", "parameters.receipt": usual.id } }),
  "not-included": edit(usual, { "journal.inclusion.1": POLICY }),
  "checkpoint-by-a-stranger": signedErratum({ note: (body) => `${body}\n${signatureLine(body, strangerKey)}` }),
  "retired-before": signedErratum({ list: retired(1, SECOND_BEFORE) }),
  "journal-retired-before": signedErratum({ list: retired(2, SECOND_BEFORE) }),
  "stolen-before": signedErratum({ list: stolen(1, 5) }),
  "journal-stolen": signedErratum({ list: stolen(2) }),
};

const given = (name: string, code: Vector["code"], errata: Vector["receipt"], rest?: Partial<Vector>) =>
  vector(`errata-${name}`, code, SERVICE_RECEIPT, { errata, ...(code !== "valid" && { development: false }), ...rest });

export const errataCases: Vector[] = [
  ...Object.entries(VALID).map(([name, [file, errataChecked, ...found]]) =>
    given(name, "valid", file, {
      reports: { errata: found.map(({ id, erratum }) => ({ id, erratum })), errataChecked },
    }),
  ),
  given("cut-short", "JSON_INVALID", text.slice(0, -1)),
  given("first-page", "ERRATA_INCOMPLETE", { items: [usual], next: "Nw" }),
  ...Object.entries(MALFORMED).map(([name, file]) => given(name, "ERRATA_MALFORMED", file)),
  ...Object.entries(INVALID).map(([name, file]) => given(name, "ERRATUM_INVALID", file)),
  // The receipt's key is the local one, so it stands, and only the newer list knows of the theft.
  vector("errata-stolen-by-given-list", "ERRATUM_INVALID", RECEIPT, { errata: usual, keys: serviceList(stolen(1)) }),
  vector("erratum-as-a-receipt", "PAYLOAD_TYPE_WRONG", bare),
];
