import type { Chain } from "../../escrow/chain/connect-chain.js";
import type { Escrow } from "../../escrow/escrow.js";
import type { LocalChain } from "../../escrow/local/open-local-chain.js";
import type { Outbox } from "../../escrow/sender/outbox.js";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { chooseDeployment } from "./deployments.js";
import { firstKeys } from "./first-keys.js";
import type { LedgerOptions } from "./ledger-options.js";
import { readAddress } from "./read-address.js";

export interface OpenEscrow {
  readonly escrow: Escrow;
  /** Except in shadow mode. */
  readonly chain?: Chain;
  /** With `--chain local`. Its `giveGas` pays a wallet's way. */
  readonly local?: LocalChain;
  /** In shadow mode. */
  readonly db?: Database;
  close(): Promise<void>;
}

export interface EscrowParts {
  /** For shadow mode. By default the store is opened, at DATABASE_URL or in the data folder. */
  readonly db?: Database;
  /** For a chain. By default the parties' outbox in the data folder; the service passes its own. */
  readonly outbox?: Outbox;
  readonly signal?: AbortSignal | undefined;
  /** For shadow mode, in seconds. By default the database's. */
  readonly shadowClock?: (() => number) | undefined;
}

/** The ledger that a command's options name. Only its own libraries are loaded. */
export function openEscrow(home: string, options: LedgerOptions, parts: EscrowParts = {}): Promise<OpenEscrow> {
  return (isShadow(options) ? inShadow : onChain)(home, options, parts);
}

export function isShadow({ chain }: LedgerOptions): boolean {
  return chain.trim() === "shadow";
}

async function onChain(home: string, options: LedgerOptions, { outbox, signal }: EscrowParts): Promise<OpenEscrow> {
  const { openChain, partiesOutbox } = await import("./open-chain.js");
  const { openChainEscrow } = await import("../../escrow/chain/open-chain-escrow.js");
  const opened = await openChain(home, options, signal);
  try {
    const deployment = await chooseDeployment(home, opened.chain, options, opened.local?.deployment);
    return { ...opened, escrow: await openChainEscrow(opened.chain, deployment, outbox ?? partiesOutbox(home)) };
  } catch (error) {
    await opened.close();
    throw error;
  }
}

async function inShadow(home: string, { contract }: LedgerOptions, parts: EscrowParts): Promise<OpenEscrow> {
  const { db, shadowClock: clock } = parts;
  const { openStore } = await import("../../store/open-store.js");
  const { openShadowEscrow } = await import("../../escrow/shadow/open-shadow-escrow.js");
  const store = db ? { db, close: () => Promise.resolve() } : await openStore(home, process.env.DATABASE_URL);
  try {
    const escrow = await openShadowEscrow(store.db, () => firstKeys(home), { clock });
    if (contract && readAddress(contract, "--contract") !== escrow.ledger.contract) {
      throw new Refusal("WRONG_LEDGER", `This database's ledger is ${escrow.ledger.contract}, not ${contract}.`, {
        hint: "Check DATABASE_URL, or leave out --contract and FIXBOND_CONTRACT.",
      });
    }
    return { escrow, db: store.db, close: () => store.close() };
  } catch (error) {
    await store.close();
    throw error;
  }
}
