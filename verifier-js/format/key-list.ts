import { boolean, count, digest, matching, oneOf, time } from "./scalars.js";
import { array, nullable, openObject, type TypeOf } from "./shape.js";

export const KEY_LIST_TYPE = "application/vnd.fixbond.keys.v1+json";

export const MAX_KEYS = 1000;

// Not enumerations: a list that also names keys of later roles and suites must stay readable.
const name = matching(/^[a-z0-9-]{1,32}$/, "a lower-case name");

/** A name that a signed note can carry, kept to ASCII so that it cannot pass for another. */
export const NOTE_NAME = /^[!-*,-~]{1,200}$/;
const noteName = matching(NOTE_NAME, "printable ASCII with no space or +");

const lastGoodShape = openObject({ size: count, root: digest });

const listedKeyShape = openObject(
  {
    id: digest,
    role: name,
    algorithm: name,
    publicKey: matching(/^(?:[0-9a-f]{2}){1,4096}$/, "bytes in lower-case hex"),
    status: oneOf("active", "retired", "compromised"),
    notBefore: time,
    notAfter: nullable(time),
  },
  { name: noteName, lastGood: lastGoodShape },
);

export const keyListShape = openObject({
  serial: count,
  issuedAt: time,
  expiresAt: time,
  development: boolean,
  keys: array(listedKeyShape, 0, MAX_KEYS),
});

/** The journal as it was before a key was stolen. */
export type LastGood = TypeOf<typeof lastGoodShape>;

export type ListedKey = TypeOf<typeof listedKeyShape>;

/** The working keys that a root vouches for. */
export type KeyList = TypeOf<typeof keyListShape>;
