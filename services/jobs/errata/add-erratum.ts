import { findReceiptById } from "../../gate/records/receipts.js";
import { issueErratum } from "../../gate/steps/issue-erratum.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { ErratumView, NewErratum } from "../../wire/erratum.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import type { Parts } from "../parts.js";
import { viewErratum } from "./list-errata.js";

/** Publishes the operator's own words. The same words about the same thing are one erratum. */
export async function addErratum(parts: Parts, caller: Caller, given: NewErratum): Promise<ErratumView> {
  const { happened, why, changed, unchecked } = given;
  const occasion = { ...(await subjectOf(parts, given)), key: JSON.stringify([happened, why, changed]) };
  const grounds = { source: "operator", happened, why, changed, unchecked } as const;
  return viewErratum(parts, (await issueErratum(parts, contextOf(caller), occasion, grounds)).id);
}

async function subjectOf({ db }: Parts, { receipt, task }: NewErratum): Promise<{ task: string; job?: string }> {
  if (task !== undefined && receipt === undefined) return { task };
  if (task !== undefined || receipt === undefined) {
    throw new Refusal("REQUEST_INVALID", "An erratum needs a receipt or a task, and not both.", {
      hint: "Give the task's digest only for a mistake that concerns all of its receipts, or none.",
    });
  }
  const found = await findReceiptById(db, receipt);
  if (found) return found;
  throw new Refusal("RECEIPT_NOT_FOUND", "This service has issued no receipt with that id.", {
    hint: "`fixbond verify` shows a receipt's id. Those of `fixbond check` are not the service's.",
  });
}
