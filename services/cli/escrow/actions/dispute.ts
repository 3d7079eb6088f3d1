import { nameJob } from "../name-job.js";
import type { Report } from "../report.js";
import { putUp, requireJob, sendForJob } from "../send-for-job.js";
import { asParty, type PartyOptions } from "../with-escrow.js";
import { money } from "../words/quantities.js";

export async function dispute(argument: string, options: PartyOptions): Promise<Report> {
  const named = await nameJob(argument);
  return asParty(options, async (party) => {
    const { terms, disputed } = await requireJob(party.escrow, named.job);
    return sendForJob(party, { type: "dispute", job: terms }, disputed, ({ verdict }) => [
      `Disputed: ${putUp(party, `a bond of ${money(terms.bond, party.escrow.ledger)}`)}`,
      `The bond is forfeited if the reviewer confirms the ${verdict}, and comes back otherwise.`,
    ]);
  });
}
