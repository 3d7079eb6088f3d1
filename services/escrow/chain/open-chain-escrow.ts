import { erc20Abi, numberToHex } from "viem";
import type { Terms } from "../../../verifier-js/format/terms.js";
import type { EvmSigner } from "../../signing/signers/signer.js";
import { type Call, parseAddress, parseCall, parseJob } from "../calls.js";
import type { Balances, Escrow, JobReading, LedgerKeys, Sent } from "../escrow.js";
import { fixbondEscrowAbi } from "../generated/fixbond-escrow.js";
import { EscrowRefusal } from "../refusals.js";
import type { Outbox } from "../sender/outbox.js";
import { Sender, type SenderOptions } from "../sender/sender.js";
import { type Block, type Chain, explainRefusal } from "./connect-chain.js";
import { decodeEvents, decodeJob } from "./decode.js";
import type { Deployment } from "./deploy.js";
import { encodeCall, toHex } from "./encode-call.js";
import { explainRevert } from "./explain-revert.js";
import { findTerms } from "./find-terms.js";
import { LogReader } from "./log-reader.js";
import { contractReader } from "./read-contract.js";
import { readEvents } from "./read-events.js";
import { readLedger } from "./read-ledger.js";
import { sendWithTokens } from "./send-with-tokens.js";

const REMEMBERED_TERMS = 10_000;

export async function openChainEscrow(
  chain: Chain,
  deployment: Deployment,
  outbox: Outbox,
  options: SenderOptions = {},
): Promise<Escrow> {
  const ledger = await readLedger(chain, deployment);
  const to = toHex(ledger.contract);
  const read = contractReader(chain, fixbondEscrowAbi, to);
  const readToken = contractReader(chain, erc20Abi, toHex(ledger.token.address));
  const logs = new LogReader(chain, to);
  // An id is the digest of its terms, so these cannot go stale.
  const known = new Map<string, Terms>();

  async function termsOf(job: string | Terms, at?: Block): Promise<Terms> {
    const id = parseJob(ledger, job);
    let terms = typeof job === "string" ? known.get(id) : job;
    if (!terms) {
      const block = at ?? (await chain.block("latest"));
      if ((await read(block, "getJob", [toHex(id)])).state === 0) throw new EscrowRefusal("JOB_NOT_FOUND");
      terms = await findTerms(logs, deployment, id, block.number);
    }
    if (known.size >= REMEMBERED_TERMS) known.clear();
    known.set(id, { ...terms });
    return { ...terms };
  }

  /** The confirmed block, with a time before which nothing more can happen on top of it. */
  async function present(): Promise<Block> {
    if (chain.present === "latest" || chain.confirmations > 1) return chain.confirmed();
    const { time } = await chain.block("pending");
    const block = await chain.confirmed();
    return { ...block, time: Math.max(time, block.time) };
  }

  async function job(given: string | Terms): Promise<JobReading | undefined> {
    const id = parseJob(ledger, given);
    const at = await present();
    const record = await read(at, "getJob", [toHex(id)]);
    if (record.state === 0) return undefined;
    const [terms, keyRevoked] = await Promise.all([termsOf(given, at), read(at, "isRevoked", [record.key])]);
    return { ...decodeJob(id, terms, record), now: at.time, keyRevoked };
  }

  async function balances(given: string): Promise<Balances> {
    const account = parseAddress(given);
    const at = await chain.confirmed();
    const [credit, tokens, gas] = await Promise.all([
      read(at, "creditOf", [account]),
      readToken(at, "balanceOf", [account]),
      chain.request("eth_getBalance", [account, numberToHex(at.number)]),
    ]);
    return { credit: `${credit}`, tokens: `${tokens}`, gas: `${BigInt(gas)}` };
  }

  async function keys(): Promise<LedgerKeys> {
    const at = await chain.confirmed();
    const [settlementKey, keyAdmin] = await Promise.all([read(at, "settlementKey", []), read(at, "keyAdmin", [])]);
    return { settlementKey: settlementKey.toLowerCase(), keyAdmin: keyAdmin.toLowerCase() };
  }

  async function isRevoked(key: string): Promise<boolean> {
    return read(await chain.confirmed(), "isRevoked", [parseAddress(key)]);
  }

  async function send(caller: EvmSigner, call: Call, idempotencyKey: string): Promise<Sent> {
    const { data, cost } = await encodeCall(parseCall(ledger, call, idempotencyKey), termsOf);
    const sender = new Sender(chain, caller, outbox, options);
    const key = `${to}:${idempotencyKey}`;
    const { transaction, logs } = await (cost === 0n
      ? sender.send(key, { to, data })
      : sendWithTokens(sender, ledger.token, key, { to, data }, cost));
    return { transaction, events: decodeEvents(ledger, logs) };
  }

  return {
    ledger,
    now: () => present().then(({ time }) => time, explainRefusal),
    job: (given) => job(given).catch(explainRefusal),
    balances: (account) => balances(account).catch(explainRefusal),
    keys: () => keys().catch(explainRefusal),
    isRevoked: (key) => isRevoked(key).catch(explainRefusal),
    events: (cursor) => readEvents(chain, logs, deployment, cursor).catch(explainRefusal),
    send: (caller, call, key) => send(caller, call, key).catch(explainRevert),
    resume: (caller) => new Sender(chain, caller, outbox, options).resume(),
  };
}
