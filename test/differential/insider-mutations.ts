// What a faulty issuer could sign. These reach the checks behind the signatures.
import { canonical, envelope, keyList, LIST_TYPE, LOCAL, ROOT, SERVICE, sha256, signList, STRANGER } from "./issuer.js";
import { mutateBytes } from "./mutate-bytes.js";
import { doubtfulPoint, laxSignature } from "./mutate-signature.js";
import { mutateValue } from "./mutate-value.js";
import type { Random } from "./random.js";
import { honestTrial, json, someStatement, trialOf, withKeys, type Trial } from "./trial.js";

/** A list whose times fall within a second of the receipt's, and whose first key is in any state. */
function listAround(issuedAt: string, random: Random) {
  const around = () => new Date(Date.parse(issuedAt) + (random.below(3) - 1) * 1000).toISOString().replace(".000", "");
  const list = { ...keyList(), serial: 4 + random.below(3), development: random.oneIn(3) };
  const key = list.keys[0]!;
  if (random.oneIn(3)) list.expiresAt = around();
  if (random.oneIn(3)) key.notBefore = around();
  if (random.oneIn(2)) key.notAfter = around();
  if (random.oneIn(2)) key.status = random.pick(["retired", "retired", "compromised"]);
  if (random.oneIn(10)) key.role = random.pick(["service", "auditor"]);
  if (random.oneIn(15)) list.keys.shift();
  return signList(list);
}

function counts(random: Random): Trial {
  const statement = someStatement(random);
  const { predicate } = statement;
  const group = () => predicate.counts[random.pick(["hidden", "regression", "inProcess"])];
  const { verdict, reason } = someStatement(random).predicate;
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    random.pick<() => unknown>([
      () => Object.assign(predicate, { verdict, reason }),
      () => Object.assign(predicate, random.pick([{ verdict }, { reason }, { reason: "LATER_REASON" }])),
      () => Object.assign(group(), { total: random.below(3), passed: random.below(3) }),
      () => (group().passed = 0),
      () => (predicate.counts.runs = random.below(2)),
      () => (predicate.task[random.pick(["admitted", "proven", "approved"])] = random.oneIn(2)),
      () => (predicate.task.strength = random.pick([null, 3, { tried: 2 }, { tried: 2, caught: 1, undecided: 0 }])),
      () => (predicate.task.warnings = random.pick([0, 2, -1, null, "1"])),
      () => (predicate.environment = random.pick([null, sha256("environment")])),
      () => (predicate.candidate.setAside.total = random.below(3)),
    ])();
  }
  return trialOf(canonical(statement));
}

export const INSIDER_MUTATIONS = {
  "re-signed statement": (random) => {
    // Plain JSON leaves an added member at the end, which is seldom its canonical place.
    const write = random.oneIn(6) ? json : canonical;
    return trialOf(write(mutateValue(someStatement(random), random)));
  },
  "re-signed bytes": (random) => trialOf(mutateBytes(canonical(someStatement(random)), random)),
  "re-signed counts and reasons": counts,
  "re-signed key list": (random) => {
    const payload = random.oneIn(4)
      ? mutateBytes(canonical(keyList()), random)
      : canonical(mutateValue(keyList(), random));
    const list = envelope(LIST_TYPE, payload, ROOT);
    return random.oneIn(3) ? withKeys(honestTrial(random), list) : honestTrial(random, list);
  },
  "life of a key": (random) => {
    const statement = someStatement(random);
    const list = () => listAround(statement.predicate.issuedAt, random);
    const trial = trialOf(canonical(statement), list());
    return random.oneIn(2) ? withKeys(trial, list()) : trial;
  },
  "terms, roles and attachments": (random) => {
    const statement = someStatement(random);
    Object.assign(statement.predicate, random.pick([{}, {}, { terms: {} }, { policy: sha256("policy") }]));
    const trial = trialOf(canonical(statement), undefined, random.pick([LOCAL, LOCAL, SERVICE, STRANGER, ROOT]));
    const attached = random.pick([{}, { journal: {} }, { settlement: { amount: 1.5 } }, { journal: [] }]);
    return { ...trial, receipt: json({ ...trial.issued, ...attached }) };
  },
  "edges of Ed25519": (random) => {
    if (random.oneIn(2)) {
      const trial = honestTrial(random);
      const file = structuredClone(trial.issued);
      const [signed, key] = random.oneIn(3) ? [file.keyList, ROOT] : [file.envelope, LOCAL];
      signed.signatures[0].sig = laxSignature(signed, key, random).toString("base64");
      return { ...trial, receipt: json(file) };
    }
    const list = keyList();
    const [algorithm, publicKey] = [random.oneIn(6) ? "ml-dsa-65" : "ed25519", doubtfulPoint(LOCAL.hex, random)];
    const id = sha256(`${algorithm}:${publicKey}`);
    Object.assign(list.keys[0]!, { algorithm, publicKey, id });
    return trialOf(canonical(someStatement(random)), signList(list), { ...LOCAL, id });
  },
} satisfies Record<string, (random: Random) => Trial>;
