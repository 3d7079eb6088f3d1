import { keyId } from "../../../verifier-js/crypto/public-key.js";
import { edit } from "../edit.js";
import { cosignatureLine, journalKey, ORIGIN, signatureLine, witnessKeys } from "../journal.js";
import { listed, strangerKey } from "../keys.js";
import { SECOND_AFTER, SECOND_BEFORE } from "../receipts.js";
import { POLICY, SERVICE_RECEIPT, serviceReceipt, type Variant, WITNESSES } from "../service-receipts.js";
import { type Vector, vector } from "../vector.js";

const [A, B] = WITNESSES;
const { inclusion, checkpoint } = SERVICE_RECEIPT.journal;

const signed = (body: string): string => `${body}\n${signatureLine(body)}`;
const rewritten = (pattern: string | RegExp, text: string): Variant => ({
  note: (body) => signed(body.replace(pattern, text)),
});
const followedBy = (lines: (body: string) => string): Variant => ({ note: (body) => signed(body) + lines(body) });
const byA = (body: string): string => cosignatureLine(body, witnessKeys[0], A);
const byB = (body: string): string => cosignatureLine(body, witnessKeys[1], B);
const unknownLines = (count: number): Variant => followedBy(() => "— other AAAAAAA=\n".repeat(count));

const CASES: [Vector["code"], Record<string, Variant>][] = [
  [
    "valid",
    {
      "only-entry": { place: { index: 0, size: 1 } },
      "last-entry": { place: { index: 8, size: 9 } },
      "entry-later-additions": { entry: { extra: [1], "parameters.job": POLICY } },
      "extension-line": rewritten(/$/, "an extension\n"),
      "64-signatures": unknownLines(63),
      "key-newer-than-receipt": { list: { "keys.2.notBefore": SECOND_AFTER } },
    },
  ],
  [
    "JOURNAL_ENTRY_WRONG",
    {
      "entry-other-action": { entry: { action_type: "terms.sign" } },
      "entry-denied": { entry: { decision: "deny" } },
      "entry-other-receipt": { entry: { "parameters.receipt": POLICY } },
      "entry-no-receipt": { entry: { parameters: {} } },
      "entry-other-policy": { entry: { policy_version: "0".repeat(64) } },
      "entry-no-session": { entry: { session_id: undefined } },
      "entry-index-string": { entry: { index: "5" } },
      "entry-not-canonical": { entry: (text) => ` ${text}` },
      "entry-too-many-bytes": { entry: { decision_reason: "€".repeat(22_000) } },
    },
  ],
  [
    "CHECKPOINT_MALFORMED",
    {
      "no-signature": { note: (body) => `${body}\n` },
      "no-final-line-feed": { note: (body) => signed(body).trimEnd() },
      crlf: { note: (body) => signed(body).replaceAll("\n", "\r\n") },
      "size-leading-zero": rewritten("\n7\n", "\n07\n"),
      "size-unsafe": rewritten("\n7\n", `\n${2 ** 53}\n`),
      "root-short": rewritten(/.{4}\n$/, "\n"),
      "empty-extension-line": rewritten(/$/, "\nmore\n"),
      "signature-of-four-bytes": followedBy(() => "— other AAAAAA==\n"),
      "signature-with-hyphen": followedBy(() => "- other AAAAAAA=\n"),
      "name-with-wide-space": followedBy(() => "— an\u00a0other AAAAAAA=\n"),
      "65-signatures": unknownLines(64),
    },
  ],
  [
    "CHECKPOINT_SIGNATURE_INVALID",
    {
      "unlisted-key": { note: (body) => `${body}\n${signatureLine(body, strangerKey)}` },
      "witness-alone": { note: (body) => `${body}\n${byA(body)}` },
      "other-origin": rewritten(ORIGIN, "example.org/other"),
      "good-and-bad-line": followedBy((body) => signatureLine(`${body}x\n`)),
      "key-of-other-role": { list: { "keys.2.role": "witness" } },
      "key-without-name": { list: { "keys.2.name": undefined } },
    },
  ],
  [
    "INCLUSION_INVALID",
    { "entry-other-index": { entry: { index: 4 } }, "entry-past-the-end": { entry: { index: 7 } } },
  ],
  ["KEY_RETIRED", { "key-retired-before": { list: { "keys.2.status": "retired", "keys.2.notAfter": SECOND_BEFORE } } }],
];

const WITNESSED: Record<string, [Variant, string[]]> = {
  none: [{ note: signed }, []],
  "in-list-order": [followedBy((body) => byB(body) + byA(body) + byA(body)), [A, B]],
  unlisted: [followedBy((body) => cosignatureLine(body, strangerKey, A)), []],
  "of-other-text": [followedBy((body) => byA(`${body}x\n`) + byB(body)), [B]],
  "good-and-bad-line": [followedBy((body) => byA(body) + byA(`${body}x\n`)), []],
  "plain-signature": [followedBy((body) => signatureLine(body, witnessKeys[0], A)), []],
  "time-unsafe": [followedBy((body) => cosignatureLine(body, witnessKeys[0], A, 2n ** 53n)), []],
  compromised: [{ list: { "keys.4.status": "compromised" } }, []],
  "ended-before": [{ list: { "keys.4.notAfter": SECOND_BEFORE } }, []],
};

const PATHS = { short: inclusion.slice(1), long: [...inclusion, POLICY], reversed: inclusion.toReversed(), empty: [] };

const twoKeys: Variant = {
  ...followedBy((body) => signatureLine(body, strangerKey)),
  list: {
    "keys.2": { ...listed(strangerKey, "journal"), name: ORIGIN },
    "keys.6": { ...listed(journalKey, "journal"), name: ORIGIN },
  },
};

export const journalCases: Vector[] = [
  ...CASES.flatMap(([code, variants]) =>
    Object.entries(variants).map(([name, variant]) => vector(`journal-${name}`, code, serviceReceipt(variant))),
  ),
  ...Object.entries(PATHS).map(([name, path]) =>
    vector(`journal-path-${name}`, "INCLUSION_INVALID", edit(SERVICE_RECEIPT, { "journal.inclusion": path })),
  ),
  vector(
    "journal-size-altered",
    "CHECKPOINT_SIGNATURE_INVALID",
    edit(SERVICE_RECEIPT, { "journal.checkpoint": checkpoint.replace("\n7\n", "\n8\n") }),
  ),
  vector("journal-two-keys", "valid", serviceReceipt(twoKeys), {
    reports: { service: { journal: { key: keyId(journalKey) } } },
  }),
  ...Object.entries(WITNESSED).map(([name, [variant, witnesses]]) =>
    vector(`witness-${name}`, "valid", serviceReceipt(variant), { reports: { service: { journal: { witnesses } } } }),
  ),
];
