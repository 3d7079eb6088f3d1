import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type JobView } from "../../client/index.js";
import { sendForJob } from "../escrow/send-for-job.js";
import type { Party } from "../escrow/with-escrow.js";

const CATCH_UP_MS = 120_000;

/** Sends the party's own transaction, once however often the command is run. Returns its hash. */
export async function sendOwn(party: Party, call: Parameters<typeof sendForJob>[1]): Promise<string | null> {
  const { json } = await sendForJob(party, call, false, () => []);
  return "transaction" in json && typeof json.transaction === "string" ? json.transaction : null;
}

/** The service may read the chain through a slower node, and says SEND_ON_CHAIN until it has seen the transaction. */
export async function onceSeen(ask: () => Promise<JobView>): Promise<JobView> {
  for (const end = performance.now() + CATCH_UP_MS; ; await sleep(1000)) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.code === "SEND_ON_CHAIN" && performance.now() < end) continue;
      const hint = "Your transaction is confirmed. Run the command again: it sends and pays nothing twice.";
      throw new ApiError(error.code, error.message, { status: error.status, hint }, { cause: error });
    }
  }
}
