import type { ReceiptFile } from "../format/receipt-file.js";
import type { Predicate } from "../format/statement.js";
import { Rejection } from "../rejection.js";

/** Whether the receipt says that it comes from a job, where money is at stake. */
export function claimsTerms({ terms, policy }: Predicate): boolean {
  return terms !== null || policy !== null;
}

export function checkTerms(predicate: Predicate, file: ReceiptFile): void {
  if (claimsTerms(predicate)) {
    const message =
      "A receipt with terms needs a journal proof and a settlement signature that this verifier can check.";
    throw new Rejection("TERMS_UNPROVEN", message);
  }
  if (file.journal || file.settlement) {
    const message = "The receipt has no terms, but carries a journal proof or a settlement.";
    throw new Rejection("ATTACHMENT_UNEXPECTED", message);
  }
}
