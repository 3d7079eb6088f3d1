import { addressOf } from "../crypto/secp256k1.js";
import type { KeyList, ListedKey } from "../format/key-list.js";
import { journalProofShape } from "../format/journal-proof.js";
import type { ReceiptFile } from "../format/receipt-file.js";
import { settlementShape } from "../format/settlement.js";
import { openObject, requireShape } from "../format/shape.js";
import type { Statement } from "../format/statement.js";
import { Rejection } from "../rejection.js";
import type { ServiceFacts } from "../result.js";
import { checkJournalProof, type Journalled } from "./journal-proof.js";
import { checkSettlement, verdictMessageOf } from "./settlement.js";
import { checkNotEnded } from "./signer.js";
import { checkTerms } from "./terms.js";

const attachmentsShape = openObject({ journal: journalProofShape, settlement: settlementShape });

/** A statement whose signature is good. */
export interface Signed {
  readonly id: string;
  readonly statement: Statement;
  readonly key: ListedKey;
}

/** All that a receipt with terms must have beside its signature. */
export function checkService(file: ReceiptFile, { id, statement, key }: Signed, { keys }: KeyList): ServiceFacts {
  const { journal, settlement } = requireShape(
    attachmentsShape,
    file,
    "TERMS_UNPROVEN",
    "The receipt has terms, but its proof or settlement",
  );
  const members = checkTerms(statement.predicate);
  const { terms, payee, worker, policy } = members;
  const { issuedAt } = statement.predicate;
  const journalled = checkJournalProof(journal, { kind: "receipt", id, policy, issuedAt }, keys);
  const message = verdictMessageOf(statement, members, id);
  const settlementKey = checkSettlement(settlement, message, terms, keys);

  // These two keys sign after the statement is stored, perhaps after a rotation, so neither need be as old as it.
  checkNotEnded(journalled.key, issuedAt);
  checkNotEnded(settlementKey, issuedAt);
  const compromised = [key, journalled.key, settlementKey].filter(({ status }) => status === "compromised");
  for (const stolen of compromised) checkBeforeTheft(stolen, journalled);

  return {
    job: message.job,
    terms,
    payee,
    worker,
    policy,
    journal: journalled.facts,
    settlement: { key: settlementKey.id, address: addressOf(settlementKey.publicKey) },
    compromisedKeys: compromised.map((stolen) => stolen.id),
  };
}

export function checkBeforeTheft({ role, lastGood }: ListedKey, { isIn }: Journalled): void {
  if (lastGood && isIn(lastGood)) return;
  const unproven = lastGood ? ", and no proof leads to its last good checkpoint" : "";
  throw new Rejection("KEY_COMPROMISED", `The receipt's ${role} key was revoked as compromised${unproven}.`);
}
