// What can be done to a receipt without any secret key.
import { keyList, LIST_TYPE, LOCAL, ROOT, SERVICE, signList, STATEMENT_TYPE, type Envelope } from "./issuer.js";
import { mutateBytes } from "./mutate-bytes.js";
import { doubtfulPoint } from "./mutate-signature.js";
import { mutateValue } from "./mutate-value.js";
import type { Random } from "./random.js";
import { saveAs } from "./save-as.js";
import { honestTrial, json, PATCH, withKeys, type Trial } from "./trial.js";

const NEWER_LIST = signList({ ...keyList(), serial: 6 });

function editFile(random: Random, edit: (issued: Trial["issued"]) => Buffer): Trial {
  const trial = honestTrial(random);
  return { ...trial, receipt: edit(structuredClone(trial.issued)) };
}

function editEnvelope(random: Random, edit: (envelope: Envelope) => unknown): Trial {
  return editFile(random, (file) => {
    edit(random.oneIn(3) ? file.keyList : file.envelope);
    return json(file);
  });
}

function respell(base64: string, random: Random): string {
  const at = random.below(base64.length + 1);
  return random.pick([
    base64.replace(/=+$/, ""),
    base64 + random.pick(["=", "====", "\n", "AA==", "A"]),
    base64.replaceAll("+", "-").replaceAll("/", "_"),
    base64.replace(/.{64}/g, "$&\n"),
    base64.replace(/[^=](?==*$)/, (last) => String.fromCharCode(last.charCodeAt(0) + 1)),
    base64.slice(0, at) + random.pick([..." =*\0é\ud800"]) + base64.slice(at),
    base64.slice(0, at),
  ]);
}

export const OUTSIDER_MUTATIONS = {
  "saved another way": (random) => editFile(random, (file) => saveAs(file, random)),
  "bytes of the file": (random) => editFile(random, (file) => mutateBytes(json(file), random)),
  "bytes of another encoding": (random) => editFile(random, (file) => mutateBytes(saveAs(file, random), random)),
  "structure of the file": (random) => editFile(random, (file) => json(mutateValue(file, random))),
  "repeated name": (random) =>
    editFile(random, (file) => {
      const text = JSON.stringify(file);
      const { index, 1: name } = random.pick([...text.matchAll(/"(\w+)":/g)]);
      const spelling = random.pick([name!, name!.replace("e", "\\u0065")]);
      const repeated = Buffer.from(`${text.slice(0, index)}"${spelling}":null,${text.slice(index)}`);
      return random.oneIn(2) ? repeated : mutateBytes(repeated, random);
    }),
  "padded to the size limit": (random) =>
    editFile(random, (file) => {
      const size = random.oneIn(10) ? 2 ** 20 + random.below(2) : 2 ** 13;
      return Buffer.from(JSON.stringify(file).padEnd(size, random.pick([..." \n[\0"])));
    }),
  "spelling of base64": (random) =>
    editEnvelope(random, (envelope) => {
      if (random.oneIn(2)) envelope.payload = respell(envelope.payload, random);
      else envelope.signatures[0].sig = respell(envelope.signatures[0].sig, random);
    }),
  "signed content": (random) =>
    editEnvelope(random, (envelope) => {
      const payload = Buffer.from(envelope.payload, "base64");
      const edited = random.oneIn(2)
        ? mutateBytes(payload, random)
        : json(mutateValue(JSON.parse(payload.toString()), random));
      envelope.payload = edited.toString("base64");
    }),
  "signature, key id or type": (random) =>
    editEnvelope(random, (envelope) => {
      const [signature] = envelope.signatures;
      random.pick([
        () => (signature.sig = mutateBytes(Buffer.from(signature.sig, "base64"), random).toString("base64")),
        () => (signature.sig = honestTrial(random).issued.envelope.signatures[0].sig),
        () => (signature.keyid = random.pick([ROOT, LOCAL, SERVICE]).id),
        () => (envelope.payloadType = random.pick([LIST_TYPE, STATEMENT_TYPE])),
      ])();
    }),
  "file of the given key list": (random) => {
    const keys = random.pick([
      () => saveAs(NEWER_LIST, random),
      () => mutateBytes(saveAs(NEWER_LIST, random), random),
      () => mutateBytes(json(NEWER_LIST), random),
      () => json(mutateValue(NEWER_LIST, random)),
    ])();
    return { ...withKeys(honestTrial(random), NEWER_LIST), keys };
  },
  "root, patch or expected verdict": (random) => {
    const trial = honestTrial(random);
    const space = () => random.pick(["", ..." \t\r\n\f\u00a0\ufeff"]);
    return random.pick<() => Trial>([
      () => ({ ...trial, root: space() + trial.root + space() }),
      () => ({ ...trial, root: `ed25519:${doubtfulPoint(ROOT.hex, random)}` }),
      () => ({ ...trial, patch: random.pick([PATCH, Buffer.of(), mutateBytes(PATCH, random)]) }),
      () => ({ ...trial, patch: PATCH, expect: random.pick(["PASS", "FAIL", "INCONCLUSIVE"] as const) }),
    ])();
  },
} satisfies Record<string, (random: Random) => Trial>;
