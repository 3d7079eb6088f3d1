import { formatPublicKey, keyId } from "../../../verifier-js/crypto/public-key.js";
import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { KEY_LIST_TYPE } from "../../../verifier-js/format/key-list.js";
import { altered, edit, leaves } from "../edit.js";
import { envelopeOf, keyList, LIST, listed, localKey, ROOT, rootKey, serviceKey, strangerKey } from "../keys.js";
import { ISSUED_AT, listing, RECEIPT, saying, SECOND_AFTER, SECOND_BEFORE } from "../receipts.js";
import { type Vector, vector } from "../vector.js";

const retired = (notAfter: string | null) => ({ "keys.0.status": "retired", "keys.0.notAfter": notAfter });
const compromised = { "keys.0.status": "compromised" };
const newer = (changes = {}) => ({ keys: keyList({ serial: 6, issuedAt: "2025-09-01T00:00:00Z", ...changes }) });
const laterSuite = { algorithm: "secp256k1", publicKey: `02${"11".repeat(32)}` };
const prettyList = envelopeOf(KEY_LIST_TYPE, Buffer.from(JSON.stringify(LIST, null, 1)), rootKey);

const MALFORMED = {
  "no-expiry": { expiresAt: undefined },
  "no-development-flag": { development: undefined },
  "negative-serial": { serial: -1 },
  "wrong-id": { "keys.1.id": "00".repeat(32) },
  "key-twice": { "keys.1": listed(localKey, "service") },
  "unknown-status": { "keys.1.status": "paused" },
  "odd-hex": { "keys.1": listed({ algorithm: "ed25519", publicKey: "abc" }) },
  "retired-without-end": retired(null),
};

const roots: Vector[] = [
  vector("root-with-line-ending", "valid", RECEIPT, { root: ` ${ROOT}\r\n` }),
  vector("root-bare-hex", "ROOT_INVALID", RECEIPT, { root: rootKey.publicKey }),
  vector("root-upper-case", "ROOT_INVALID", RECEIPT, { root: `ed25519:${rootKey.publicKey.toUpperCase()}` }),
  vector("root-short", "ROOT_INVALID", "", { root: ROOT.slice(0, -2) }),
  vector("root-other", "ROOT_MISMATCH", RECEIPT, { root: formatPublicKey(strangerKey) }),
  vector("root-working-key", "ROOT_MISMATCH", { ...RECEIPT, keyList: keyList({}, localKey) }),
  vector("root-impersonated", "KEY_LIST_SIGNATURE_INVALID", {
    ...RECEIPT,
    keyList: keyList({}, { ...rootKey, sign: strangerKey.sign }),
  }),
];

const embeddedLists: Vector[] = [
  ...leaves({ ...LIST, keys: LIST.keys.slice(0, 1) }).map(([path, value]) => {
    const payload = Buffer.from(canonicalBytes(edit(LIST, { [path]: altered(value) }))).toString("base64");
    return vector(`list-altered-${path}`, "KEY_LIST_SIGNATURE_INVALID", edit(RECEIPT, { "keyList.payload": payload }));
  }),
  ...Object.entries(MALFORMED).map(([name, changes]) => vector(`list-${name}`, "KEY_LIST_MALFORMED", listing(changes))),
  vector("list-not-canonical", "PAYLOAD_NOT_CANONICAL", { ...RECEIPT, keyList: prettyList }, { development: null }),
  vector("list-later-additions", "valid", listing({ quorum: 2, "keys.2": { ...listed(laterSuite, "witness"), x: 1 } })),
  vector("list-issued-after-receipt", "valid", listing({ issuedAt: SECOND_AFTER })),
  vector("list-last-second", "valid", listing({ expiresAt: ISSUED_AT })),
  vector("list-expired", "KEY_LIST_EXPIRED", listing({ expiresAt: SECOND_BEFORE })),
  vector("list-development", "valid", listing({ development: true }), { development: true }),
  vector("list-development-empty", "KEY_UNKNOWN", listing({ development: true, keys: [] }), { development: true }),
];

const signers: Vector[] = [
  vector("key-unknown", "KEY_UNKNOWN", saying({}, strangerKey)),
  vector("key-root-signs-receipt", "KEY_UNKNOWN", saying({}, rootKey)),
  vector("key-impersonated", "SIGNATURE_INVALID", saying({}, { ...localKey, sign: strangerKey.sign })),
  vector("key-id-swapped", "SIGNATURE_INVALID", edit(RECEIPT, { "envelope.signatures.0.keyid": keyId(serviceKey) })),
  vector(
    "key-later-algorithm",
    "ALGORITHM_UNSUPPORTED",
    listing({ "keys.0": listed(laterSuite) }, saying({}, { ...localKey, ...laterSuite })),
  ),
  vector("key-service-role", "KEY_ROLE_WRONG", saying({}, serviceKey)),
  vector("key-later-role", "KEY_ROLE_WRONG", listing({ "keys.0.role": "witness" })),
  vector("key-first-second", "valid", listing({ "keys.0.notBefore": ISSUED_AT })),
  vector("key-not-yet-valid", "KEY_NOT_YET_VALID", listing({ "keys.0.notBefore": SECOND_AFTER })),
  vector("key-expired", "KEY_EXPIRED", listing({ "keys.0.notAfter": SECOND_BEFORE })),
  vector("key-retired-same-second", "valid", listing(retired(ISSUED_AT))),
  vector("key-retired-before", "KEY_RETIRED", listing(retired(SECOND_BEFORE))),
  vector("key-compromised", "KEY_COMPROMISED", listing(compromised)),
];

const givenLists: Vector[] = [
  vector("keys-same", "valid", RECEIPT, { keys: keyList() }),
  vector("keys-newer", "valid", RECEIPT, newer()),
  vector("keys-expiry-ignored", "valid", RECEIPT, newer({ expiresAt: SECOND_BEFORE })),
  vector("keys-utf16", "valid", RECEIPT, { keys: Buffer.from(`\ufeff${JSON.stringify(keyList())}`, "utf16le") }),
  vector("keys-development", "valid", RECEIPT, { ...newer({ development: true }), development: true }),
  vector("keys-retired-since", "valid", RECEIPT, newer(retired(SECOND_AFTER))),
  vector("keys-retired-before", "KEY_RETIRED", RECEIPT, newer(retired(SECOND_BEFORE))),
  vector("keys-compromised-since", "KEY_COMPROMISED", RECEIPT, newer({ ...retired(SECOND_AFTER), ...compromised })),
  vector("keys-key-dropped", "KEY_UNKNOWN", RECEIPT, newer({ keys: [] })),
  vector("keys-embedded-expired", "KEY_LIST_EXPIRED", listing({ expiresAt: SECOND_BEFORE }), newer()),
  vector("keys-older", "KEY_LIST_OLDER", RECEIPT, { keys: keyList({ serial: 4, development: true }) }),
  vector("keys-conflict", "KEY_LIST_CONFLICT", RECEIPT, { keys: keyList(compromised) }),
  vector("keys-other-root", "ROOT_MISMATCH", RECEIPT, {
    keys: keyList({ serial: 6 }, strangerKey),
    development: false,
  }),
  vector("keys-empty-file", "JSON_INVALID", RECEIPT, { keys: "", development: false }),
  vector("keys-a-receipt", "KEY_LIST_MALFORMED", RECEIPT, { keys: RECEIPT, development: false }),
  vector("keys-after-receipt-file", "RECEIPT_MALFORMED", "{}", { keys: "" }),
];

export const keyListCases: Vector[] = [...roots, ...embeddedLists, ...signers, ...givenLists];
