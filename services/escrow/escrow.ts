import type { Terms } from "../../verifier-js/format/terms.js";
import type { EvmSigner } from "../signing/signers/signer.js";
import type { TokenUnit } from "./amounts.js";
import type { Call } from "./calls.js";
import type { EscrowEvent } from "./events.js";
import type { Job } from "./job.js";

/** Where jobs are kept. Its `chainId` and `contract` are the EIP-712 domain of everything signed for it. */
export interface Ledger {
  readonly kind: "chain" | "shadow";
  readonly name: string;
  readonly chainId: number;
  readonly contract: string;
  readonly token: TokenUnit & { readonly address: string };
}

export interface LedgerKeys {
  /** The address that signs terms, verdicts and freezes. */
  readonly settlementKey: string;
  /** The address that may rotate and revoke that key. It can never be changed. */
  readonly keyAdmin: string;
}

/** A job, and the ledger's time at which it was so. Its window is open while `now < deadline`. */
export interface JobReading extends Job {
  readonly now: number;
  /** Whether the key that signed its terms has been revoked. */
  readonly keyRevoked: boolean;
}

export interface Balances {
  /** What settled jobs have left to withdraw. */
  readonly credit: string;
  /** Tokens in the account itself, and wei for gas. Shadow mode has neither. */
  readonly tokens: string | null;
  readonly gas: string | null;
}

export interface Sent {
  /** With 0x, as block explorers take it. Null in shadow mode. */
  readonly transaction: string | null;
  readonly events: readonly EscrowEvent[];
}

export interface EventPage {
  readonly events: readonly EscrowEvent[];
  /** Store it with the events' effects, and pass it to the next call. */
  readonly cursor: string;
  /** Whether the ledger has more already. A page may be empty even so. */
  readonly more: boolean;
}

/**
 * The contract on a chain, or its shadow in a database. Values are as in JSON: digests and signatures in hex without
 * 0x, addresses in lower case, money as decimal strings of the token's smallest unit, times in seconds since 1970.
 * Reads are never cached, and show only what is confirmed.
 */
export interface Escrow<Caller extends { readonly address: string } = EvmSigner> {
  readonly ledger: Ledger;
  now(): Promise<number>;
  /** By id, or by terms, which spares a chain the search of its logs. Undefined if it was never funded. */
  job(job: string | Terms): Promise<JobReading | undefined>;
  balances(account: string): Promise<Balances>;
  keys(): Promise<LedgerKeys>;
  isRevoked(key: string): Promise<boolean>;
  /** The events after `cursor`, or from the start, oldest first. */
  events(cursor?: string): Promise<EventPage>;
  /**
   * Makes a call, and resolves once it is confirmed. A call that the rules forbid fails with `EscrowRefusal`.
   * Once a call has taken effect, a repeat by that caller under that `idempotencyKey` only returns the first result.
   */
  send(caller: Caller, call: Call, idempotencyKey: string): Promise<Sent>;
  /** Finishes whatever this caller had under way when an earlier process ended. */
  resume(caller: Caller): Promise<void>;
}
