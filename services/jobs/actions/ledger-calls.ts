import type { Call } from "../../escrow/calls.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { walletOf } from "../accounts/wallet-of.js";
import type { Caller } from "../caller.js";
import { catchUp, type Follower } from "../life/catch-up.js";
import { type VisibleJob, visibleJob } from "../records/visible-job.js";

/** The job with all that the ledger has confirmed. */
export async function currentJob(parts: Follower, caller: Caller, id: string): Promise<VisibleJob> {
  await catchUp(parts);
  return visibleJob(parts, caller, id);
}

/** Makes a party's call in shadow mode, and waits until the records show it. On a chain only the party can. */
export async function callFor(parts: Follower, caller: Caller, id: string, call: Call): Promise<void> {
  const { escrow } = parts;
  const address = walletOf(caller);
  if (escrow.ledger.kind === "chain") {
    throw new Refusal("SEND_ON_CHAIN", `This takes a transaction from ${address}, and the chain has confirmed none.`, {
      hint: `Send it with that wallet, as \`fixbond job ${call.type} ${id}\` does, then ask again.`,
    });
  }
  const signDigest = (): Promise<never> => Promise.reject(new Error("The service holds no party's key."));
  // A party makes each call once on a job, so a request that is repeated meanwhile gets the first one's result.
  await escrow.send({ address, signDigest }, call, `${call.type} ${id}`);
  await catchUp(parts);
}
