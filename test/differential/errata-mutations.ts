// Files of errata beside an honest receipt, from the vectors' issuer.
import { ERRATUM, SIGNED_ERRATUM, signedErratum } from "../../vectors/generator/errata.js";
import { journalWith, treeRoot } from "../../vectors/generator/journal.js";
import { ROOT } from "../../vectors/generator/keys.js";
import { ISSUED_AT, SECOND_AFTER, SECOND_BEFORE } from "../../vectors/generator/receipts.js";
import { SERVICE_RECEIPT } from "../../vectors/generator/service-receipts.js";
import { canonical } from "./issuer.js";
import { mutateBytes } from "./mutate-bytes.js";
import { mutateValue } from "./mutate-value.js";
import type { Random } from "./random.js";
import { saveAs } from "./save-as.js";
import { json, type Trial } from "./trial.js";

function trialOf(errata: Buffer, signed = SIGNED_ERRATUM): Trial {
  const issued = SERVICE_RECEIPT as unknown as Trial["issued"];
  return { root: ROOT, receipt: json(issued), issued, errata, issuedErratum: signed.envelope.payload };
}

function inSomeForm(signed: object, random: Random): object {
  return random.pick([signed, [signed], { items: [signed], next: random.pick([null, "Nw"]) }]);
}

function keyChange(random: Random): Record<string, unknown> {
  const [key, size] = [`keys.${1 + random.below(2)}`, random.pick([5, 7, 7])];
  const root = treeRoot(journalWith(SIGNED_ERRATUM.journal.entry, 5, size)).toString("hex");
  return {
    serial: random.pick([4, 5, 6, 6, 6]),
    [`${key}.status`]: random.pick(["compromised", "retired", "active"]),
    [`${key}.notAfter`]: random.pick([SECOND_BEFORE, ISSUED_AT, SECOND_AFTER]),
    [`${key}.lastGood`]: random.oneIn(4) ? undefined : { size, root },
  };
}

export const ERRATA_MUTATIONS = {
  "file of errata": (random) => {
    const file = inSomeForm(SIGNED_ERRATUM, random);
    return trialOf(
      random.pick([
        () => saveAs(file, random),
        () => mutateBytes(json(file), random),
        () => json(mutateValue(file, random)),
        () => json({ ...SIGNED_ERRATUM, erratum: mutateValue(ERRATUM, random) }),
      ])(),
    );
  },
  "re-signed erratum": (random) => {
    const signed = random.oneIn(2)
      ? signedErratum({ list: keyChange(random) })
      : signedErratum({ payload: canonical(mutateValue(ERRATUM, random) ?? null).toString() });
    return trialOf(json({ ...signed, erratum: undefined }), signed);
  },
} satisfies Record<string, (random: Random) => Trial>;
