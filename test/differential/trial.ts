import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../sandbox/package-root.js";
import { canonical, envelope, keyList, LOCAL, ROOT, signList, STATEMENT_TYPE, type Envelope } from "./issuer.js";
import type { Random } from "./random.js";

/** One input for both verifiers, with what the keys' holders really signed. */
export interface Trial {
  root: string;
  receipt: Buffer;
  keys?: Buffer;
  patch?: Buffer;
  decision?: Buffer;
  errata?: Buffer;
  expect?: "PASS" | "FAIL" | "INCONCLUSIVE";
  issued: { envelope: Envelope; keyList: Envelope };
  issuedKeys?: Envelope;
  issuedDecision?: object;
  /** Its payload, in base64. */
  issuedErratum?: string;
}

const vector = (path: string) => readFileSync(join(packageRoot, "vectors", path));
const { cases } = JSON.parse(vector("manifest.json").toString()) as {
  cases: { name: string; receipt: string; result: { valid: boolean } }[];
};
const PAYLOADS = cases
  .filter(({ name, result }) => name.startsWith("reason-") && result.valid)
  .map(({ receipt }) => Buffer.from(JSON.parse(vector(receipt).toString()).envelope.payload, "base64").toString());
const USUAL_LIST = signList(keyList());

export const PATCH = vector("patches/submitted.patch");
export const json = (value: unknown) => Buffer.from(JSON.stringify(value));

/** A valid statement, of any reason. */
export const someStatement = (random: Random) => JSON.parse(random.pick(PAYLOADS));

export function trialOf(payload: Buffer, list = USUAL_LIST, key = LOCAL): Trial {
  const issued = { envelope: envelope(STATEMENT_TYPE, payload, key), keyList: list };
  return { root: `ed25519:${ROOT.hex}`, receipt: json(issued), issued };
}

export const honestTrial = (random: Random, list?: Envelope) => trialOf(canonical(someStatement(random)), list);
export const withKeys = (trial: Trial, list: Envelope): Trial => ({ ...trial, keys: json(list), issuedKeys: list });
