import type { Escrow } from "../../services/escrow/escrow.js";
import { startTestChain } from "../support/chain.js";

export interface BackEnd {
  readonly escrow: Escrow;
  setTime(seconds: number): Promise<void>;
  stop(): Promise<void>;
}

export const BACK_ENDS = { chain: () => startTestChain() };
