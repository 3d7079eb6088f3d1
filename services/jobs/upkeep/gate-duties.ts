import type { LocalChain } from "../../escrow/local/open-local-chain.js";
import { topUpGas } from "../../escrow/local/top-up-gas.js";
import type { GateParts } from "../../gate/gate.js";
import type { Duty } from "../duty.js";
import type { Parts } from "../parts.js";
import { chore } from "./chore.js";

interface Needs extends Pick<Parts, "gate" | "escrow">, Pick<GateParts, "secondCheck"> {
  readonly local: LocalChain | undefined;
  readonly gasWallet: string;
}

/** Keeps the gate able to act. */
export function gateDuties({ gate, escrow, secondCheck, local, gasWallet }: Needs): Duty[] {
  return [
    // So that no receipt waits for it, and a verifier that cannot start is known of before it holds a job.
    chore("start-second-check", 60_000, secondCheck),
    // Not only at the start: another server may have died with a transaction under way.
    ...(escrow.ledger.kind === "chain" ? [chore("resume-transactions", 60_000, () => gate.resume())] : []),
    ...(local ? [chore("top-up-gas", 30_000, () => topUpGas(local, escrow, gasWallet))] : []),
  ];
}
