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
import type { Server } from "../open-server.js";
import { onceSeen, sendOwn } from "../send-own.js";
import { type ChainOptions, type Seat, takeSeat } from "../take-seat.js";
import { describeSteps } from "../words/describe-view.js";

export type FundOptions = ChainOptions & KeyCheckOptions & { readonly label?: string };

export function fund(server: Server, id: string, options: FundOptions): Promise<Report> {
  return withJob(server, id, options, (seat, job) => fundJob(seat, job, options));
}

export async function fundJob(seat: Seat, { id, terms, signature }: JobView, options: FundOptions): Promise<Report> {
  const { party, server } = seat;
  let warnings: Diagnostic[] = [];
  if (party && !(await party.escrow.job(terms))) {
    warnings = await checkBeforeFunding(party, { terms, signature }, await trustIn(seat, options));
    await requireTokens(party, terms.bounty);
  }
  const sent = party && (await sendOwn(party, { type: "fund", terms, signature }));
  const ask = (): Promise<JobView> => server.client.fundJob({ job: id, body: { label: options.label } });
  return { ...(await finish(seat, id, sent, ask, `Funded: ${staked(seat, "the bounty", terms.bounty)}`)), warnings };
}

export function cancel(server: Server, id: string, options: ChainOptions): Promise<Report> {
  return withJob(server, id, options, async (seat, { terms }) => {
    const sent = seat.party && (await sendOwn(seat.party, { type: "cancel", job: terms }));
    return finish(seat, id, sent, () => server.client.cancelJob({ job: id }), "Cancelled.");
  });
}

export function claim(server: Server, id: string, options: ChainOptions & KeyCheckOptions): Promise<Report> {
  return withJob(server, id, options, async (seat, { terms, proof = [] }) => {
    const { party } = seat;
    const before = party && (await requireJob(party.escrow, terms));
    let warnings: Diagnostic[] = [];
    // Otherwise the rules refuse the claim, and say better why.
    if (party && before?.state === "open" && !before.keyRevoked) {
      warnings = await checkBeforeClaim(party, before, await trustIn(seat, options));
      await requireTokens(party, terms.deposit);
    }
    const sent = party && (await sendOwn(party, { type: "claim", job: terms, proof }));
    const did = `Claimed: ${staked(seat, "a deposit", terms.deposit)} A FAIL, or no patch in time, forfeits it.`;
    return { ...(await finish(seat, id, sent, () => server.client.claimJob({ job: id }), did)), warnings };
  });
}

export async function dispute(
  server: Server,
  id: string,
  options: ChainOptions & { reason?: string; reasonFile?: string },
): Promise<Report> {
  const statement = (options.reason ?? options.reasonFile) === undefined ? undefined : await readReason(options);
  return withJob(server, id, options, async (seat, { terms }) => {
    const sent = seat.party && (await sendOwn(seat.party, { type: "dispute", job: terms }));
    const did = `Disputed: ${staked(seat, "a bond", terms.bond)} It is forfeited if the reviewer confirms the verdict.`;
    return finish(seat, id, sent, () => server.client.disputeJob({ job: id, body: { statement } }), did);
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

/** In shadow mode `ask` makes the call. On a chain it only waits for the service to see what was sent. */
async function finish(
  { party, service: { ledger } }: Seat,
  id: string,
  transaction: string | null | undefined,
  ask: () => Promise<JobView>,
  did: string,
): Promise<Report> {
  const job = checkJob(await (party ? onceSeen(ask) : ask()), id, ledger);
  return {
    lines: [did, ...rows({ Sent: transaction }), ...describeSteps(job, ledger)],
    json: { job, transaction: transaction ?? null },
  };
}

function staked({ party, service }: Seat, what: string, amount: string): string {
  return `${what} of ${money(amount, service.ledger)} is ${party ? "in escrow" : "pledged, in shadow mode"}.`;
}
