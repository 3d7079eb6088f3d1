import { randomUUID } from "node:crypto";
import { EscrowRefusal } from "../../../escrow/refusals.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { nameJob } from "../name-job.js";
import { readAddress } from "../read-address.js";
import type { Report } from "../report.js";
import { jobReport, requireJob } from "../send-for-job.js";
import { asParty, type PartyOptions } from "../with-escrow.js";
import { stakes } from "../words/describe-next.js";
import { money, rows } from "../words/quantities.js";

// Both calls can rightly be made again: a job whose key is revoked is settled into a hold and then out of it, and an
// account withdraws after each job. So each run has a new key. The rules pay nothing twice, and a transaction that an
// earlier run left under way has been finished by `asParty`.

export async function settle(argument: string, options: PartyOptions): Promise<Report> {
  const named = await nameJob(argument);
  return asParty(options, async (party) => {
    const { escrow, wallet } = party;
    const before = await requireJob(escrow, named.job);
    if (before.state === "settled") return jobReport(party, before, { transaction: null, events: [] }, true, []);
    const sent = await escrow.send(wallet, { type: "settle", job: before.terms }, randomUUID());
    const job = await requireJob(escrow, before.terms);
    const did = job.outcome
      ? ["Settled:", ...stakes(job, job.outcome, escrow.ledger)]
      : ["No money moved: the job's key was revoked, so its verdict goes to the reviewer."];
    return jobReport(party, job, sent, false, did);
  });
}

export function withdraw(options: PartyOptions & { readonly for?: string }): Promise<Report> {
  const other = options.for === undefined ? undefined : readAddress(options.for, "--for");
  return asParty(options, async ({ escrow, wallet }) => {
    const { ledger } = escrow;
    const account = other ?? wallet.address;
    const sent = await escrow.send(wallet, { type: "withdraw", account }, randomUUID()).catch((error: unknown) => {
      if (!(error instanceof EscrowRefusal) || error.code !== "NOTHING_TO_WITHDRAW") throw error;
      throw new Refusal(error.code, `${account} has nothing to withdraw.`, {
        hint: "A job credits its parties once it is settled. If an earlier run was cut short, it has gone through.",
      });
    });
    const amount = sent.events.find((event) => event.type === "withdrawn")?.amount;
    if (amount === undefined) throw new Error("The withdrawal has no event.");
    const balances = await escrow.balances(account);
    const did =
      balances.tokens === null
        ? `Cleared the credit of ${account}, ${money(amount, ledger)}. In shadow mode no money moves.`
        : `Withdrew ${money(amount, ledger)} from escrow to ${account}, which now has ${money(balances.tokens, ledger)}.`;
    return {
      lines: [did, ...rows({ Sent: sent.transaction })],
      json: { ledger, wallet: wallet.address, ...sent, account, amount, balances },
    };
  });
}
