import { join } from "node:path";
import { type Chain, connectChain } from "../../escrow/chain/connect-chain.js";
import { type LocalChain, openLocalChain } from "../../escrow/local/open-local-chain.js";
import { fileOutbox } from "../../escrow/sender/file-outbox.js";
import type { Outbox } from "../../escrow/sender/outbox.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { firstKeys } from "./first-keys.js";
import type { LedgerOptions } from "./ledger-options.js";

export interface OpenChain {
  readonly chain: Chain;
  /** With `--chain local`. */
  readonly local?: LocalChain;
  close(): Promise<void>;
}

/** The local chain, or the one at an RPC URL. */
export async function openChain(home: string, options: LedgerOptions, signal?: AbortSignal): Promise<OpenChain> {
  const { confirmations } = options;
  const given = options.chain.trim() || "local";
  if (given === "local") {
    if ((confirmations ?? 1) !== 1) {
      throw new Refusal("USAGE", "The local chain mines only on demand, so it gives just one confirmation.", {
        hint: "Leave out --confirmations.",
      });
    }
    const local = await openLocalChain(home, () => firstKeys(home), { ...(signal && { signal }) });
    return { chain: local.chain, local, close: () => local.close() };
  }
  if (!/^https?:\/\//i.test(given)) {
    throw new Refusal("CHAIN_INVALID", "The chain must be local, shadow, or an http:// or https:// RPC URL.", {
      hint: "Check --chain and FIXBOND_CHAIN. The value is not shown, because it may hold an API key.",
    });
  }
  const chain = await connectChain(given, { ...(signal && { signal }), ...(confirmations && { confirmations }) });
  return { chain, close: () => Promise.resolve() };
}

/** Where the parties' transactions are written before they are sent. */
export function partiesOutbox(home: string): Outbox {
  return fileOutbox(join(home, "outbox"));
}
