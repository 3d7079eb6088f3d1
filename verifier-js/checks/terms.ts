import { meetsIsolation } from "../format/isolation.js";
import type { ReceiptFile } from "../format/receipt-file.js";
import { type ServiceMembers, serviceMembersShape } from "../format/service-members.js";
import { requireShape } from "../format/shape.js";
import type { Predicate } from "../format/statement.js";
import { Rejection } from "../rejection.js";

/** Whether the receipt says that it comes from a job, where money is at stake. */
export function claimsTerms({ terms, policy }: Predicate): boolean {
  return terms !== null || policy !== null;
}

export function checkTerms(predicate: Predicate): ServiceMembers {
  const members = requireShape(serviceMembersShape, predicate, "TERMS_MALFORMED", "The receipt's predicate");
  if (members.terms.task !== predicate.task.digest) {
    throw new Rejection("TERMS_CONTRADICT_TASK", "The terms are about another task than the receipt.");
  }
  const { isolation } = members.terms;
  if (predicate.counts.runs > 0 && !meetsIsolation(predicate.sandbox.name, isolation)) {
    const message = `The terms demand ${isolation} or stronger, but the patch ran in ${JSON.stringify(predicate.sandbox.name)}.`;
    throw new Rejection("ISOLATION_TOO_WEAK", message);
  }
  return members;
}

export function checkNothingAttached(file: ReceiptFile): void {
  if (file.journal || file.settlement) {
    const message = "The receipt has no terms, but carries a journal proof or a settlement.";
    throw new Rejection("ATTACHMENT_UNEXPECTED", message);
  }
}
