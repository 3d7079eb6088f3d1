import type { Caller } from "../../../services/jobs/caller.js";
import { catchUp } from "../../../services/jobs/life/catch-up.js";
import type { Parts } from "../../../services/jobs/parts.js";
import { keepDecision } from "../../../services/jobs/records/disputes.js";
import { decisionDigest, decisionOf } from "../../../verifier-js/format/decision.js";
import { wallets } from "../../support/chain.js";
import type { JobWorld } from "../job-world.js";

export type Scene = JobWorld & ReturnType<typeof movesIn>;

export function movesIn(w: JobWorld) {
  const pass = (seconds: number): Promise<void> => w.skip(seconds).then(() => w.drive());
  const listed = async (caller: Caller | undefined, query: object = {}): Promise<string[]> =>
    (await w.ask(caller, "listJobs", undefined, { query: { limit: 100, ...query } })).items.map(({ id }) => id);
  /** Another server: it shares the database and the ledger, and nothing in memory. */
  const server = (changes: Partial<Parts> = {}): Parts => ({ ...w.parts, escrow: { ...w.escrow }, ...changes });

  async function decide(id: string, outcome: "pay" | "refund", reasonText: string): Promise<void> {
    const { terms, receipt } = await w.view(id);
    const file = { job: id, receipt: receipt!, outcome, reasonText };
    const signature = await wallets.reviewer.signDigest(decisionDigest(terms, decisionOf(file)));
    await keepDecision(w.parts, { ...file, signature });
    await keepDecision(w.parts, { ...file, reasonText: "Never posted.", signature });
    await w.send(wallets.stranger, { type: "decide", ...decisionOf(file), signature });
    await catchUp(w.parts);
  }

  return { pass, listed, server, decide };
}
