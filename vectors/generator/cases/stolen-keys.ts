import { inclusionPath, journalWith, treeRoot } from "../journal.js";
import { RECEIPT } from "../receipts.js";
import { SERVICE_KEYS, SERVICE_RECEIPT, serviceList, serviceReceipt } from "../service-receipts.js";
import { edit } from "../edit.js";
import { type Vector, vector } from "../vector.js";

// The usual receipt is entry 5, and its own checkpoint has 7 entries.
const first = (size: number, entry = SERVICE_RECEIPT.journal.entry) => journalWith(entry, 5, size);
const lastGood = (leaves: string[]) => ({ size: leaves.length, root: treeRoot(leaves).toString("hex") });
const provenIn = (...sizes: number[]) =>
  edit(SERVICE_RECEIPT, { "journal.lastGoodProofs": sizes.map((size) => inclusionPath(first(size), 5)) });

const stolen = (at: number, leaves?: string[]) => ({
  [`keys.${at}.status`]: "compromised",
  [`keys.${at}.lastGood`]: leaves && lastGood(leaves),
});
const since = (changes: object) => ({ keys: serviceList({ serial: 6, ...changes }) });
const naming = (...places: number[]) => ({
  reports: { service: { compromisedKeys: places.map((at) => SERVICE_KEYS[at]?.id) } },
});

const MALFORMED = {
  "name-with-space": { "keys.4.name": "a witness" },
  "name-with-plus": { "keys.4.name": "a+b" },
  "name-null": { "keys.4.name": null },
  "last-good-null": { "keys.1.lastGood": null },
  "last-good-no-root": { "keys.1.lastGood": { size: 7 } },
};

export const stolenKeyCases: Vector[] = [
  ...Object.entries({ service: 1, journal: 2, settlement: 3 }).flatMap(([role, at]) => [
    vector(`stolen-${role}-no-last-good`, "KEY_COMPROMISED", SERVICE_RECEIPT, since(stolen(at))),
    vector(`stolen-${role}-same-checkpoint`, "valid", SERVICE_RECEIPT, {
      ...since(stolen(at, first(7))),
      ...naming(at),
    }),
    vector(`stolen-${role}-later-checkpoint`, "valid", provenIn(12), {
      ...since(stolen(at, first(12))),
      ...naming(at),
    }),
    vector(`stolen-${role}-earlier-checkpoint`, "valid", provenIn(6), since(stolen(at, first(6)))),
    vector(`stolen-${role}-no-further-proof`, "KEY_COMPROMISED", SERVICE_RECEIPT, since(stolen(at, first(12)))),
    vector(`stolen-${role}-after-last-good`, "KEY_COMPROMISED", SERVICE_RECEIPT, since(stolen(at, first(5)))),
    vector(
      `stolen-${role}-forked-journal`,
      "KEY_COMPROMISED",
      provenIn(12),
      since(stolen(at, first(12, "another entry"))),
    ),
  ]),
  vector("stolen-twice", "valid", provenIn(20, 12), {
    ...since({ ...stolen(1, first(12)), ...stolen(3, first(20)) }),
    ...naming(1, 3),
  }),
  vector(
    "stolen-twice-one-proof",
    "KEY_COMPROMISED",
    provenIn(12),
    since({ ...stolen(1, first(12)), ...stolen(3, first(20)) }),
  ),
  vector("stolen-in-embedded-list", "valid", serviceReceipt({ list: stolen(1, first(7)) }), naming(1)),
  vector("stolen-local-with-last-good", "KEY_COMPROMISED", RECEIPT, since(stolen(0, first(7)))),
  vector("stolen-nothing-proofs-unused", "valid", provenIn(12), naming()),
  vector(
    "stolen-nothing-last-good-ignored",
    "valid",
    SERVICE_RECEIPT,
    since({ "keys.1.lastGood": lastGood(first(5)) }),
  ),
  ...Object.entries(MALFORMED).map(([name, list]) =>
    vector(`list-${name}`, "KEY_LIST_MALFORMED", serviceReceipt({ list })),
  ),
];
