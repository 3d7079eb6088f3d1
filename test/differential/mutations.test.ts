// DIFFERENTIAL_SEED=anything runs other mutations. A failure names its trial, which that seed makes again.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createVerifier } from "fixbond/verifier";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { ERRATA_MUTATIONS } from "./errata-mutations.js";
import { INSIDER_MUTATIONS } from "./insider-mutations.js";
import { sha256 } from "./issuer.js";
import { OUTSIDER_MUTATIONS } from "./outsider-mutations.js";
import { startPythonVerifier } from "./python-verifier.js";
import { Random } from "./random.js";
import { SERVICE_MUTATIONS } from "./service-mutations.js";
import { specifiedPart } from "./specified-part.js";
import type { Trial } from "./trial.js";

const SEED = process.env.DIFFERENTIAL_SEED ?? "fixbond";
const MUTATIONS = { ...OUTSIDER_MUTATIONS, ...INSIDER_MUTATIONS, ...SERVICE_MUTATIONS, ...ERRATA_MUTATIONS };
const ROUNDS = 100;
// A trial that reaches a signature costs several times as much as one that does not.
const TRIALS_PER_ROUND: Record<keyof typeof MUTATIONS, number> = {
  "saved another way": 2,
  "bytes of the file": 19,
  "repeated name": 2,
  "bytes of another encoding": 11,
  "structure of the file": 11,
  "padded to the size limit": 1,
  "spelling of base64": 7,
  "signed content": 6,
  "signature, key id or type": 2,
  "file of the given key list": 2,
  "root, patch or expected verdict": 2,
  "re-signed statement": 13,
  "re-signed bytes": 5,
  "re-signed counts and reasons": 7,
  "re-signed key list": 5,
  "life of a key": 4,
  "terms, roles and attachments": 1,
  "edges of Ed25519": 2,
  "proof and settlement": 3,
  "re-signed terms": 1,
  "re-signed isolation": 1,
  "re-signed journal": 1,
  "stolen keys": 1,
  decision: 1,
  "file of errata": 3,
  "re-signed erratum": 2,
};
const ROUND = (Object.keys(MUTATIONS) as (keyof typeof MUTATIONS)[]).flatMap((kind) =>
  Array<typeof kind>(TRIALS_PER_ROUND[kind]).fill(kind),
);

interface Outcome {
  name: string;
  js: Record<string, unknown>;
  python: Record<string, unknown>;
  acceptedAltered: boolean;
}

const outcomes: Outcome[] = [];
const python = startPythonVerifier();
const verifiers = new Map<string, ReturnType<typeof createVerifier>>();

/** Verifiers are kept between trials, so that a wrongly remembered key list would show. */
function verifyInJs({ root, keys, receipt, patch, decision, errata, expect }: Trial) {
  const name = `${root} ${keys && sha256(keys)}`;
  if (!verifiers.has(name)) verifiers.set(name, createVerifier({ root, keys }));
  return verifiers.get(name)!(receipt, { patch, decision, errata, expect });
}

/** Anyone may add or remove a cosignature or a further proof, so of those only a checkpoint's body is compared. */
function signedParts(file: { journal?: { checkpoint?: string } }): object {
  const { journal } = file;
  if (journal?.checkpoint === undefined) return file;
  return { ...file, journal: { ...journal, checkpoint: journal.checkpoint.split("\n\n")[0], lastGoodProofs: null } };
}

/** Decided without either verifier: whether a file, in some encoding, still holds exactly what was issued. */
function holds(file: Buffer, issued: object | undefined): boolean {
  return ["utf-8", "utf-16le", "utf-16be"].some((encoding) => {
    try {
      return isDeepStrictEqual(signedParts(JSON.parse(new TextDecoder(encoding).decode(file))), signedParts(issued!));
    } catch {
      return false;
    }
  });
}

function unaltered(trial: Trial, result: Record<string, unknown>): boolean {
  const { receipt, issued, keys, issuedKeys, decision, issuedDecision } = trial;
  const payload = Buffer.from(issued.envelope.payload, "base64");
  const reportsWhatWasSigned =
    result.id === sha256(payload) && isDeepStrictEqual(result.statement, JSON.parse(payload.toString()));
  const signed = Buffer.from(trial.issuedErratum ?? "", "base64");
  const isSigned = (shown: object) =>
    isDeepStrictEqual(shown, { id: sha256(signed), erratum: JSON.parse(`${signed}`) });
  return (
    reportsWhatWasSigned &&
    ((result.errata ?? []) as object[]).every(isSigned) &&
    holds(receipt, issued) &&
    (!keys || holds(keys, issuedKeys)) &&
    (!decision || holds(decision, issuedDecision))
  );
}

beforeAll(async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const trials = ROUND.map((kind, index) => {
      const name = `${kind}, trial ${round}.${index}, seed ${SEED}`;
      const trial = MUTATIONS[kind](new Random(name));
      python.send(trial);
      return { name, trial, js: specifiedPart(verifyInJs(trial)) };
    });
    for (const { name, trial, js } of trials) {
      const result = specifiedPart(await python.receive(name));
      const acceptedAltered = [js, result].some((each) => each.valid && !unaltered(trial, each));
      outcomes.push({ name, js, python: result, acceptedAltered });
    }
  }
});
afterAll(() => void python.stop());

describe("the JavaScript and Python verifiers, on mutated receipts", () => {
  const firstFew = (wrong: (outcome: Outcome) => boolean) => outcomes.filter(wrong).slice(0, 5);

  test("agree on every member of at least 10,000 results", () => {
    expect(outcomes.length).toBeGreaterThanOrEqual(10_000);
    expect(firstFew(({ js, python }) => !isDeepStrictEqual(js, python))).toEqual([]);
  });

  test("never accept altered signed content", () => {
    expect(firstFew(({ acceptedAltered }) => acceptedAltered)).toEqual([]);
  });

  test("accept every receipt that was only saved another way", () => {
    const saved = outcomes.filter(({ name }) => name.startsWith("saved another way"));
    expect(saved.filter(({ js, python }) => js.valid && python.valid)).toHaveLength(
      ROUNDS * TRIALS_PER_ROUND["saved another way"],
    );
  });

  test("are driven to every error code but the one that needs a task's folder", () => {
    const { cases } = JSON.parse(readFileSync(join(packageRoot, "vectors/manifest.json"), "utf8"));
    const codes = new Set(cases.map(({ result }: { result: { code?: string } }) => result.code));
    for (const { python } of outcomes) codes.delete(python.code);
    expect([...codes]).toEqual(["TASK_MISMATCH"]);
  });
});
