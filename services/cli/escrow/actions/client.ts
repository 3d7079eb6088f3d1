import { Refusal } from "../../../verdict/diagnostic.js";
import { checkBeforeFunding } from "../check-before-paying.js";
import type { TrustOptions } from "../check-job-key.js";
import { nameJob } from "../name-job.js";
import { type Report, warning } from "../report.js";
import { putUp, requireJob, sendForJob } from "../send-for-job.js";
import { asParty, type PartyOptions } from "../with-escrow.js";
import { stakes } from "../words/describe-next.js";
import { money } from "../words/quantities.js";

type FundOptions = PartyOptions & TrustOptions & { readonly label?: string };

export async function fund(argument: string, options: FundOptions): Promise<Report> {
  const { file } = await nameJob(argument);
  if (!file) {
    throw new Refusal("TERMS_NEEDED", "Funding takes the signed terms, and an id does not have them.", {
      hint: "Give the terms file that the operator sent you.",
    });
  }
  const { terms, signature } = file;
  const { label } = options;
  return asParty(options, async (party) => {
    const { ledger } = party.escrow;
    const done = (await party.escrow.job(terms)) !== undefined;
    const warnings = done ? [] : await checkBeforeFunding(party, file, options);
    if (label !== undefined && ledger.kind === "chain") {
      warnings.push(warning("LABEL_UNUSED", "A label is for shadow mode's invoices. A chain does not keep it."));
    }
    const report = await sendForJob(party, { type: "fund", terms, signature, label }, done, () => [
      `Funded: ${putUp(party, `the bounty of ${money(terms.bounty, ledger)}`)}`,
    ]);
    return { ...report, warnings };
  });
}

export async function cancel(argument: string, options: PartyOptions): Promise<Report> {
  const named = await nameJob(argument);
  return asParty(options, async (party) => {
    const { terms, state } = await requireJob(party.escrow, named.job);
    return sendForJob(party, { type: "cancel", job: terms }, state === "settled", (job) => [
      "Cancelled:",
      ...stakes(job, "unwind", party.escrow.ledger),
    ]);
  });
}
