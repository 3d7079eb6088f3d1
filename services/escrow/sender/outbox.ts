import type { Address, Hex, RpcLog } from "viem";

/** One signed form of a transaction. All forms share a nonce, so at most one can be mined. Fees are in wei. */
export interface Attempt {
  readonly hash: Hex;
  readonly raw: Hex;
  readonly maxFee: string;
  readonly tip: string;
  /** Unix milliseconds. */
  readonly signedAt: number;
}

export type MinedLog = Pick<RpcLog, "address" | "topics" | "data" | "transactionHash" | "logIndex">;

export interface Mined {
  readonly transaction: Hex;
  readonly block: number;
  readonly blockHash: Hex;
  /** The contract that it deployed. */
  readonly created: Address | null;
  readonly logs: readonly MinedLog[];
}

export type Ending =
  | ({ readonly status: "done" } & Mined)
  | { readonly status: "reverted" }
  /** Something else used the wallet, and took the nonce. */
  | { readonly status: "displaced" };

export interface OutboxEntry {
  readonly key: string;
  readonly to: Address | null;
  readonly data: Hex;
  readonly nonce: number;
  readonly gas: string;
  /** Oldest first. */
  readonly attempts: readonly Attempt[];
  readonly ending: Ending | null;
}

export interface OutboxEntries {
  find(key: string): Promise<OutboxEntry | undefined>;
  /** Entries with no ending, lowest nonce first. */
  unfinished(): Promise<OutboxEntry[]>;
  /** Adds or replaces an entry. It is durable once `open` has returned. */
  save(entry: OutboxEntry): Promise<void>;
}

/** Where transactions are written before they are broadcast. A `wallet` names one address on one chain. */
export interface Outbox {
  /** Runs `work` while no other caller, in any process, has that wallet's entries open. */
  open<T>(wallet: string, work: (entries: OutboxEntries) => Promise<T>): Promise<T>;
  /** A second, outer lock, for a run of transactions that must not interleave with another such run. */
  reserve<T>(wallet: string, work: () => Promise<T>): Promise<T>;
}
