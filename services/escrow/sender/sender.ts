import { type Address, formatEther, type Hex, parseGwei, zeroAddress } from "viem";
import { HostError } from "../../../sandbox/host-error.js";
import type { EvmSigner } from "../../signing/signers/signer.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Chain } from "../chain/connect-chain.js";
import { isUnreachable, RpcRefusal } from "../chain/rpc.js";
import { EscrowRefusal } from "../refusals.js";
import { type Fees, marketFees, raisedFees } from "./fees.js";
import { findEnding, reconsider } from "./find-ending.js";
import type { Ending, Mined, Outbox, OutboxEntries, OutboxEntry } from "./outbox.js";
import { signAttempt } from "./sign-attempt.js";

export interface Transaction {
  /** Null deploys a contract. */
  readonly to: Address | null;
  readonly data: Hex;
}

export interface SenderOptions {
  /** How long a transaction may stay out of a block before its fees are raised. */
  readonly replaceAfterMs?: number;
  /** How long a call waits for confirmation before it fails with TRANSACTION_PENDING. */
  readonly patienceMs?: number;
  /** The most that is ever offered for a unit of gas, in wei. */
  readonly feeCeiling?: bigint;
}

type Price = Fees & { readonly gas: bigint };

const NOTHING: Transaction = { to: zeroAddress, data: "0x" };

/** A node may count a nonce before it can find the receipt, so one sighting does not prove a displacement. */
const SIGHTINGS_TO_DISPLACE = 5;

/** Sends one wallet's transactions, each at most once for its key, whatever happens to the process or the node. */
export class Sender {
  readonly address: Address;
  private readonly name: string;
  private readonly options: Required<SenderOptions>;

  constructor(
    readonly chain: Chain,
    private readonly wallet: EvmSigner,
    private readonly outbox: Outbox,
    { replaceAfterMs = 45_000, patienceMs = 600_000, feeCeiling = parseGwei("500") }: SenderOptions = {},
  ) {
    this.address = wallet.address.toLowerCase() as Address;
    this.name = `${chain.identity}-${this.address}`;
    this.options = { replaceAfterMs, patienceMs, feeCeiling };
  }

  /** Resolves once the transaction is confirmed. One that would revert fails with the node's `RpcRefusal`, unsent. */
  async send(key: string, transaction: Transaction): Promise<Mined> {
    const ending = await this.follow(await this.record(key, transaction));
    if (ending.status === "done") return ending;
    if (ending.status === "displaced") {
      const message = "The chain has no receipt for this transaction, and another from the same wallet has its nonce.";
      throw new HostError("TRANSACTION_DISPLACED", message, "Repeat the call, and use the wallet from one place only.");
    }
    // A receipt does not say why. Usually another transaction got in first, and the call still fails for that reason.
    await this.estimate(transaction);
    throw new HostError(
      "TRANSACTION_REVERTED",
      "The transaction was mined, but failed and had no effect.",
      "Try again.",
    );
  }

  /** Whether a transaction under this key has taken effect, or still may. */
  async knows(key: string): Promise<boolean> {
    return (await this.outbox.open(this.name, (entries) => this.standing(entries, key))) !== undefined;
  }

  /** Sees every transaction that an earlier process left unfinished to its end. */
  async resume(): Promise<void> {
    for (const entry of await this.outbox.open(this.name, (entries) => entries.unfinished())) await this.follow(entry);
  }

  reserve<T>(work: () => Promise<T>): Promise<T> {
    return this.outbox.reserve(this.name, work);
  }

  async estimate({ to, data }: Transaction): Promise<bigint> {
    const call = { from: this.address, data, ...(to && { to }) };
    return BigInt(await this.chain.request("eth_estimateGas", [call, this.chain.present]));
  }

  private record(key: string, transaction: Transaction): Promise<OutboxEntry> {
    return this.outbox.open(this.name, async (entries) => {
      const earlier = await this.standing(entries, key);
      if (earlier) {
        if (earlier.to !== transaction.to || earlier.data !== transaction.data) throw new EscrowRefusal("KEY_REUSED");
        return earlier;
      }
      const price = await this.price(transaction);
      await this.requireGas(price.gas * price.maxFee);
      return this.write(entries, key, transaction, await this.freeNonce(entries), price);
    });
  }

  /**
   * If a transaction with a lower nonce is lost for good, as a deep reorganisation can lose a confirmed one, nothing
   * after it is ever mined. One that does nothing takes its place.
   */
  private fillGap(below: number): Promise<void> {
    return this.outbox.open(this.name, async (entries) => {
      const nonce = await this.freeNonce(entries);
      if (nonce < below) await this.write(entries, `gap:${nonce}`, NOTHING, nonce, await this.price(NOTHING));
    });
  }

  private async price(transaction: Transaction): Promise<Price> {
    // The state may change before the block does, and a dearer path must not run out of gas.
    const gas = ((await this.estimate(transaction)) * 13n) / 10n + 50_000n;
    return { gas, ...(await marketFees(this.chain, this.options.feeCeiling)) };
  }

  /** The lowest nonce that neither the node nor an unfinished entry has. */
  private async freeNonce(entries: OutboxEntries): Promise<number> {
    let nonce = Number(await this.chain.request("eth_getTransactionCount", [this.address, "pending"]));
    for (const entry of await entries.unfinished()) if (entry.nonce === nonce) nonce++;
    return nonce;
  }

  private async write(
    entries: OutboxEntries,
    key: string,
    { to, data }: Transaction,
    nonce: number,
    price: Price,
  ): Promise<OutboxEntry> {
    const unsigned = { key, to, data, nonce, gas: `${price.gas}`, ending: null };
    const entry = { ...unsigned, attempts: [await signAttempt(this.chain, this.wallet, unsigned, price)] };
    await entries.save(entry);
    return entry;
  }

  /** A transaction that ended with no effect leaves its key free. */
  private async standing(entries: OutboxEntries, key: string): Promise<OutboxEntry | undefined> {
    const stored = await entries.find(key);
    if (!stored) return undefined;
    const entry = await reconsider(this.chain, this.address, stored);
    if (entry !== stored) await entries.save(entry);
    return !entry.ending || entry.ending.status === "done" ? entry : undefined;
  }

  private async requireGas(cost: bigint): Promise<void> {
    const balance = BigInt(await this.chain.request("eth_getBalance", [this.address, "latest"]));
    if (balance >= cost) return;
    const message = `${this.address} has ${formatEther(balance)} ETH, and gas may cost ${formatEther(cost)}.`;
    throw new Refusal("NO_GAS", message, { hint: `Get test ether for it on ${this.chain.name}.` });
  }

  private async follow(entry: OutboxEntry): Promise<Ending> {
    const end = performance.now() + this.options.patienceMs;
    const sightings = new Map<string, number>();
    let trouble = "";
    for (let round = 0; !entry.ending; round++) {
      if (round > 1) await this.chain.pause();
      try {
        trouble = (await this.advance(entry.nonce, sightings)) ?? trouble;
        if (round > 1) await this.fillGap(entry.nonce);
      } catch (error) {
        if (!isUnreachable(error) && !(error instanceof RpcRefusal)) throw error;
        trouble = error.message;
      }
      const { key, data } = entry;
      entry = (await this.outbox.open(this.name, (entries) => entries.find(key))) ?? entry;
      // It failed, and another call has taken the key since.
      if (entry.data !== data) throw new EscrowRefusal("KEY_REUSED");
      if (!entry.ending && round > 0 && performance.now() >= end) throw stillPending(entry, trouble);
    }
    return entry.ending;
  }

  /** One step for each entry up to `nonce`: an earlier one, whose process may be gone, blocks all that follow it. */
  private async advance(nonce: number, sightings: Map<string, number>): Promise<string | undefined> {
    let trouble: string | undefined;
    for (const entry of await this.outbox.open(this.name, (entries) => entries.unfinished())) {
      if (entry.nonce > nonce) break;
      const found = await findEnding(this.chain, this.address, entry);
      const displaced = typeof found === "object" && found.status === "displaced";
      const seen = displaced ? (sightings.get(entry.key) ?? 0) + 1 : 0;
      sightings.set(entry.key, seen);
      if (found === "mined" || (displaced && seen < SIGHTINGS_TO_DISPLACE)) continue;
      if (found === "absent") trouble = (await this.broadcast(await this.repriced(entry))) ?? trouble;
      else await this.change(entry, { ...entry, ending: found });
    }
    return trouble;
  }

  private async repriced(entry: OutboxEntry): Promise<OutboxEntry> {
    const { replaceAfterMs, feeCeiling } = this.options;
    const last = entry.attempts.at(-1);
    if (!last || Date.now() - last.signedAt < replaceAfterMs) return entry;
    const market = await marketFees(this.chain, feeCeiling);
    const fees = raisedFees({ maxFee: BigInt(last.maxFee), tip: BigInt(last.tip) }, market, feeCeiling);
    if (!fees) return entry;
    // Nodes refuse an offer that the wallet cannot cover, and each further raise would make that worse.
    const balance = BigInt(await this.chain.request("eth_getBalance", [this.address, "latest"]));
    if (balance < fees.maxFee * BigInt(entry.gas)) return entry;
    return this.change(entry, {
      ...entry,
      attempts: [...entry.attempts, await signAttempt(this.chain, this.wallet, entry, fees)],
    });
  }

  /** Saves `next` unless another process has changed the entry since it was read. Returns what is stored. */
  private change(read: OutboxEntry, next: OutboxEntry): Promise<OutboxEntry> {
    return this.outbox.open(this.name, async (entries) => {
      const stored = (await entries.find(read.key)) ?? read;
      if (stored.ending || stored.attempts.at(-1)?.hash !== read.attempts.at(-1)?.hash) return stored;
      await entries.save(next);
      return next;
    });
  }

  /** Nodes word their objections freely, so none is acted on: receipts and nonces say what happened. */
  private async broadcast({ attempts, ending }: OutboxEntry): Promise<string | undefined> {
    const last = attempts.at(-1);
    if (!last || ending || (await this.chain.request("eth_getTransactionByHash", [last.hash]))) return undefined;
    try {
      await this.chain.request("eth_sendRawTransaction", [last.raw]);
      return undefined;
    } catch (error) {
      if (error instanceof RpcRefusal) return error.message;
      throw error;
    }
  }
}

function stillPending({ attempts }: OutboxEntry, trouble: string): HostError {
  const message = `Transaction ${attempts.at(-1)?.hash} is not confirmed yet, and may still take effect.`;
  const hint = "Repeat the call to go on waiting. It will not be sent twice.";
  return new HostError("TRANSACTION_PENDING", trouble ? `${message} Last trouble: ${trouble}` : message, hint);
}
