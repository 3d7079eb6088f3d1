import type { Escrow } from "../../services/escrow/escrow.js";
import { postgresOutbox } from "../../services/escrow/sender/postgres-outbox.js";
import { openShadowEscrow } from "../../services/escrow/shadow/open-shadow-escrow.js";
import { START_TIME, startTestChain, TEST_KEYS, type TestChain } from "../support/chain.js";
import { freshDatabase } from "../support/database.js";

export interface BackEnd {
  readonly escrow: Escrow;
  setTime(seconds: number): Promise<void>;
  stop(): Promise<void>;
}

export const BACK_ENDS = {
  async chain(): Promise<TestChain> {
    const { db, close } = await freshDatabase();
    const chain = await startTestChain({ outbox: postgresOutbox(db) });
    return { ...chain, stop: () => chain.stop().finally(close) };
  },
  async shadow(): Promise<BackEnd> {
    const { db, close } = await freshDatabase();
    let now = START_TIME;
    const escrow = await openShadowEscrow(db, () => TEST_KEYS, { clock: () => now });
    return { escrow, setTime: async (seconds) => void (now = seconds), stop: close };
  },
};
