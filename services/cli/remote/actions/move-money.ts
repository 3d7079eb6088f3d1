import type { JobView } from "../../../client/index.js";
import type { Diagnostic } from "../../../verdict/diagnostic.js";
import { checkBeforeClaim, checkBeforeFunding } from "../../escrow/check-before-paying.js";
import { readReason } from "../../escrow/decision-file.js";
import type { Report } from "../../escrow/report.js";
import { requireJob } from "../../escrow/send-for-job.js";
import { money, rows } from "../../escrow/words/quantities.js";
import { checkJob, readJob } from "../checks/check-job.js";
import { requireTokens } from "../checks/require-tokens.js";
import { type KeyCheckOptions, trustIn } from "../checks/trust-in.js";
import { makeCall, type PartyCall } from "../make-call.js";
import type { Server } from "../open-server.js";
import { type ChainOptions, type Seat, takeSeat } from "../take-seat.js";
import { describeSteps } from "../words/describe-view.js";

export type FundOptions = ChainOptions & KeyCheckOptions & { readonly label?: string };
type DisputeOptions = ChainOptions & { readonly reason?: string; readonly reasonFile?: string };

export function fund(server: Server, id: string, options: FundOptions): Promise<Report> {
  return withJob(server, id, options, (seat, job) => fundJob(seat, job, options));
}

export async function fundJob(seat: Seat, { id, terms, signature }: JobView, options: FundOptions): Promise<Report> {
  const warnings: Diagnostic[] = [];
  const report = await move(seat, id, `Funded, ${staking(seat, "a bounty", terms.bounty)}.`, {
    ask: () => seat.server.client.fundJob({ job: id, body: { label: options.label } }),
    async prepare(party) {
      if (!(await party.escrow.job(terms))) {
        warnings.push(...(await checkBeforeFunding(party, { terms, signature }, await trustIn(seat, options))));
        await requireTokens(party, terms.bounty);
      }
      return { type: "fund", terms, signature };
    },
  });
  return { ...report, warnings };
}

export function cancel(server: Server, id: string, options: ChainOptions): Promise<Report> {
  return withJob(server, id, options, (seat, { terms }) =>
    move(seat, id, "Cancelled.", {
      ask: () => server.client.cancelJob({ job: id }),
      prepare: () => ({ type: "cancel", job: terms }),
    }),
  );
}

export function claim(server: Server, id: string, options: ChainOptions & KeyCheckOptions): Promise<Report> {
  return withJob(server, id, options, async (seat, { terms, proof = [] }) => {
    const warnings: Diagnostic[] = [];
    const did = `Claimed, ${staking(seat, "a deposit", terms.deposit)}. A FAIL, or no patch in time, forfeits it.`;
    const report = await move(seat, id, did, {
      ask: () => server.client.claimJob({ job: id }),
      async prepare(party) {
        const before = await requireJob(party.escrow, terms);
        // Otherwise the rules refuse the claim, and say better why.
        if (before.state === "open" && !before.keyRevoked) {
          warnings.push(...(await checkBeforeClaim(party, before, await trustIn(seat, options))));
          await requireTokens(party, terms.deposit);
        }
        return { type: "claim", job: terms, proof };
      },
    });
    return { ...report, warnings };
  });
}

export async function dispute(server: Server, id: string, options: DisputeOptions): Promise<Report> {
  const statement = (options.reason ?? options.reasonFile) === undefined ? undefined : await readReason(options);
  return withJob(server, id, options, (seat, { terms }) => {
    const did = `Disputed, ${staking(seat, "a bond", terms.bond)}. It is forfeited if the reviewer confirms the verdict.`;
    return move(seat, id, did, {
      ask: () => server.client.disputeJob({ job: id, body: { statement } }),
      prepare: () => ({ type: "dispute", job: terms }),
    });
  });
}

function withJob(
  server: Server,
  id: string,
  options: ChainOptions,
  use: (seat: Seat, job: JobView) => Promise<Report>,
): Promise<Report> {
  return takeSeat(server, options, async (seat) => use(seat, await readJob(server.client, id, seat.service)));
}

async function move({ party, service: { ledger } }: Seat, id: string, did: string, call: PartyCall): Promise<Report> {
  const { job, transaction } = await makeCall(party, call);
  checkJob(job, id, ledger);
  return { lines: [did, ...rows({ Sent: transaction }), ...describeSteps(job, ledger)], json: { job, transaction } };
}

function staking({ party, service }: Seat, what: string, amount: string): string {
  return `with ${what} of ${money(amount, service.ledger)} ${party ? "paid into escrow" : "pledged in shadow mode"}`;
}
