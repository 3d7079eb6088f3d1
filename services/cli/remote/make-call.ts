import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type JobView } from "../../client/index.js";
import { sendForJob } from "../escrow/send-for-job.js";
import type { Party } from "../escrow/with-escrow.js";

type Call = Parameters<typeof sendForJob>[1];

export interface PartyCall {
  /** The service's route for it. */
  readonly ask: () => Promise<JobView>;
  /** On a chain: makes the checks that come before paying, and gives the call to send. */
  readonly prepare: (party: Party) => Call | Promise<Call>;
}

const CATCH_UP_MS = 120_000;

/**
 * Asks the service first, on a chain too: it knows of reasons against a call that the contract does not, such as an
 * agent with no submission left. If it answers SEND_ON_CHAIN, the party sends the transaction.
 */
export async function makeCall(
  party: Party | undefined,
  { ask, prepare }: PartyCall,
): Promise<{ job: JobView; transaction: string | null }> {
  try {
    return { job: await ask(), transaction: null };
  } catch (error) {
    if (!party || !needsTransaction(error)) throw error;
  }
  const transaction = await sendOwn(party, await prepare(party));
  return { job: await onceSeen(ask), transaction };
}

/** Sends the party's own transaction, once however often the command is run. Returns its hash. */
export async function sendOwn(party: Party, call: Call): Promise<string | null> {
  const { json } = await sendForJob(party, call, false, () => []);
  return "transaction" in json && typeof json.transaction === "string" ? json.transaction : null;
}

/** The service may read the chain through a slower node. */
async function onceSeen(ask: () => Promise<JobView>): Promise<JobView> {
  for (const end = performance.now() + CATCH_UP_MS; ; await sleep(1000)) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (needsTransaction(error) && performance.now() < end) continue;
      const message = `Your transaction is confirmed, but the service has not shown it. ${error.message}`;
      const hint = "`fixbond job show` tells when it has. The transaction need not be sent again.";
      throw new ApiError("SERVICE_BEHIND", message, { status: 0, hint }, { cause: error });
    }
  }
}

function needsTransaction(error: unknown): boolean {
  return error instanceof ApiError && error.code === "SEND_ON_CHAIN";
}
