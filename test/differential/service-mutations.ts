// Receipts with terms, and decisions on them. They come from the vectors' issuer, under its root.
import { edit, leaves } from "../../vectors/generator/edit.js";
import { spoiled } from "../../vectors/generator/evm-signatures.js";
import { inclusionPath, journalWith, signatureLine, treeRoot } from "../../vectors/generator/journal.js";
import { ROOT } from "../../vectors/generator/keys.js";
import { ISSUED_AT, SECOND_AFTER, SECOND_BEFORE } from "../../vectors/generator/receipts.js";
import {
  decisionOn,
  POLICY,
  SERVICE_KEYS,
  SERVICE_PREDICATE,
  SERVICE_RECEIPT,
  serviceList,
  type ServiceReceipt,
  serviceReceipt,
} from "../../vectors/generator/service-receipts.js";
import { canonical, type Envelope } from "./issuer.js";
import { mutateBytes } from "./mutate-bytes.js";
import { mutateValue } from "./mutate-value.js";
import type { Random } from "./random.js";
import { saveAs } from "./save-as.js";
import { json, type Trial, withKeys } from "./trial.js";

const DECISION = decisionOn(SERVICE_RECEIPT);
const { journal, settlement } = SERVICE_RECEIPT;

function trialOf(issued: ServiceReceipt, changes: Record<string, unknown> = {}): Trial {
  return { root: ROOT, receipt: json(edit(issued, changes)), issued: issued as unknown as Trial["issued"] };
}

function mutateText(text: string, random: Random): string {
  if (random.oneIn(3)) return mutateBytes(Buffer.from(text), random).toString();
  const lines = text.split(/(?<=\n)/);
  const at = random.below(lines.length);
  const odd = random.pick([..." \n\r\t+0=A\x7f\u0085\u00a0\u2028\ufeff\u001c😀"]);
  const cut = random.pick([0, 2, lines[at]!.length - 1, random.below(lines[at]!.length)]);
  const line = lines[at]!;
  lines[at] = random.pick(["", line + line, line.slice(0, cut) + odd + line.slice(cut)]);
  return lines.join("");
}

/** One member of an object, nearly right, as a change for `edit`. */
function nearly(members: object, random: Random): Record<string, unknown> {
  const [path, value] = random.pick(leaves(members));
  const mutated = mutateValue({ value }, random) as { value?: unknown } | null;
  return { [path]: random.oneIn(4) ? POLICY : mutated?.value };
}

function stolenKeys(random: Random): Trial {
  const tree = (size: number) => journalWith(journal.entry, 5, size);
  const size = () => random.pick([5, 6, 7, 7, 12]);
  const changes: Record<string, unknown> = { serial: 6 };
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    const [key, entries] = [`keys.${1 + random.below(4)}`, size()];
    changes[`${key}.status`] = random.pick(["compromised", "compromised", "retired", "active"]);
    changes[`${key}.notAfter`] = random.pick([SECOND_BEFORE, ISSUED_AT, SECOND_AFTER, SECOND_AFTER]);
    if (!random.oneIn(5)) changes[`${key}.lastGood`] = { size: entries, root: treeRoot(tree(entries)).toString("hex") };
  }
  const proofs = random.oneIn(3) ? undefined : [6, 12].slice(random.below(2)).map((one) => inclusionPath(tree(one), 5));
  return withKeys(trialOf(SERVICE_RECEIPT, { "journal.lastGoodProofs": proofs }), serviceList(changes) as Envelope);
}

export const SERVICE_MUTATIONS = {
  "proof and settlement": (random) =>
    trialOf(
      SERVICE_RECEIPT,
      random.pick<() => Record<string, unknown>>([
        () => ({ journal: mutateValue(journal, random) }),
        () => ({ settlement: mutateValue(settlement, random) }),
        () => ({ [random.pick(["journal.inclusion.1", "settlement.patch", "settlement.job"])]: POLICY }),
        () => ({ "journal.entry": mutateText(journal.entry, random) }),
        () => ({ "journal.checkpoint": mutateText(journal.checkpoint, random) }),
        () => ({ "journal.checkpoint": mutateText(journal.checkpoint, random) }),
        () => ({ "settlement.signature": random.pick(Object.values(spoiled(settlement.signature))) }),
      ])(),
    ),
  "re-signed terms": (random) => {
    const { terms, payee, worker, policy } = SERVICE_PREDICATE;
    const otherTask = { "terms.task": POLICY };
    return trialOf(
      serviceReceipt({ predicate: random.oneIn(6) ? otherTask : nearly({ terms, payee, worker, policy }, random) }),
    );
  },
  "re-signed isolation": (random) => {
    const name = () => random.pick(["bubblewrap", "container", "microvm", "microvm", "Container", "none"]);
    return trialOf(serviceReceipt({ predicate: { "terms.isolation": name(), "sandbox.name": name() } }));
  },
  "re-signed journal": (random) => {
    const signed = (body: string) => `${body}\n${signatureLine(body)}`;
    return trialOf(
      serviceReceipt(
        random.pick([
          { entry: (text: string) => canonical(mutateValue(JSON.parse(text), random)).toString() },
          { note: (body: string) => signed(mutateText(body, random)) },
          { list: nearly({ keys: { 2: SERVICE_KEYS[2], 3: SERVICE_KEYS[3], 4: SERVICE_KEYS[4] } }, random) },
        ]),
      ),
    );
  },
  "stolen keys": stolenKeys,
  decision: (random) => {
    const decision = random.pick([
      () => saveAs(DECISION, random),
      () => mutateBytes(json(DECISION), random),
      () => json(mutateValue(DECISION, random)),
      () => json({ ...DECISION, [random.pick(["job", "receipt", "reasonText"])]: POLICY }),
      () => json({ ...DECISION, signature: random.pick(Object.values(spoiled(DECISION.signature))) }),
    ])();
    return { ...trialOf(SERVICE_RECEIPT), decision, issuedDecision: DECISION };
  },
} satisfies Record<string, (random: Random) => Trial>;
