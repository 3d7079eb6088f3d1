import { boolean, count, digest, matching, oneOf, text, time } from "./scalars.js";
import { array, nullable, openObject, single, type TypeOf } from "./shape.js";

export const PAYLOAD_TYPE = "application/vnd.in-toto+json";
export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
export const PREDICATE_TYPE = "urn:fixbond:receipt:v1";

export const VERDICTS = ["PASS", "FAIL", "INCONCLUSIVE"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const MAX_LISTED = 50;
export const MAX_TEXT = 200;

const label = text(MAX_TEXT);
const labels = array(label, 0, MAX_LISTED);
const tally = openObject({ total: count, passed: count });

const predicateShape = openObject({
  issuedAt: time,
  verdict: oneOf(...VERDICTS),
  reason: matching(/^[A-Z0-9_]{1,64}$/, "a code in upper case"),
  task: openObject(
    {
      digest,
      bugReport: digest,
      baseTree: digest,
      hiddenTests: digest,
      admitted: boolean,
      proven: boolean,
      approved: boolean,
    },
    { strength: nullable(openObject({ tried: count, caught: count, undecided: count })), warnings: count },
  ),
  candidate: openObject({ tree: digest, repairs: labels, setAside: openObject({ total: count, paths: labels }) }),
  environment: nullable(digest),
  evidence: digest,
  counts: openObject({ runs: count, hidden: tally, regression: tally, inProcess: tally, delegatedComparisons: count }),
  sandbox: openObject(
    { name: label, version: label, limitedBy: label, timeZone: label, locale: label, hashSeed: count },
    { image: digest, accelerator: label, runtime: label },
  ),
  fixbondVersion: label,
  terms: nullable(openObject({})),
  policy: nullable(digest),
});

export const statementShape = openObject({
  _type: oneOf(STATEMENT_TYPE),
  subject: single(openObject({ name: oneOf("patch"), digest: openObject({ sha256: digest }) })),
  predicateType: oneOf(PREDICATE_TYPE),
  predicate: predicateShape,
});

export type Predicate = TypeOf<typeof predicateShape>;

/** A receipt's signed content: an in-toto Statement about one patch. */
export type Statement = TypeOf<typeof statementShape>;
