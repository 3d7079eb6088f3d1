import { type Hex, isAddress, numberToHex, parseEther, type RpcBlock } from "viem";
import { httpRpc, isUnreachable, type Rpc, RpcRefusal, unreachable } from "../chain/rpc.js";
import { takeTurns } from "../in-turn.js";
import { damaged, type History, openHistory } from "./history.js";
import { type Anvil, startAnvil } from "./start-anvil.js";

const GAS_BALANCE = numberToHex(parseEther("100"));
const LONGEST_SKIP = 10 * 365 * 86_400;
// anvil's own methods would change the chain behind the history's back.
const READS =
  /^(eth_(get\w+|call|estimateGas|chainId|blockNumber|gasPrice|feeHistory|maxPriorityFeePerGas)|net_version)$/;

/**
 * An anvil that loses nothing. anvil's own state file is written only now and then, and not atomically. Here each
 * change is on disk before anyone can see it, and a start plays the changes again, which gives the very same blocks.
 */
export class DurableNode {
  private readonly inTurn = takeTurns();
  private readonly node: Rpc;
  private stopped?: Promise<void>;

  private constructor(
    private readonly anvil: Anvil,
    private readonly history: History,
  ) {
    this.node = httpRpc(anvil.url, 120_000);
  }

  static async start(path: string): Promise<DurableNode> {
    const history = await openHistory(path);
    let anvil: Anvil | undefined;
    try {
      const first = history.steps[0] ?? { kind: "genesis", time: realTime() };
      if (first.kind !== "genesis") throw damaged(path, 1, "is not the chain's start");
      if (history.steps.length === 0) await history.append(first);
      anvil = await startAnvil(["--no-mining", "--timestamp", `${first.time}`]);
      const node = new DurableNode(anvil, history);
      await node.replay(path);
      return node;
    } catch (error) {
      await Promise.all([anvil?.stop(), history.close()]);
      throw error;
    }
  }

  get running(): boolean {
    return !this.stopped && this.anvil.running;
  }

  readonly request: Rpc = (method, params = []) =>
    this.inTurn("node", async () => {
      if (!this.running) throw unreachable("the local chain has stopped");
      if (READS.test(method)) return this.node(method, params);
      try {
        return await this.change(method, Array.isArray(params) ? params[0] : undefined);
      } catch (error) {
        // The node may now hold what the history lacks. The next start forgets it, and nobody was told of it.
        if (!(error instanceof RpcRefusal)) await this.halt();
        throw error;
      }
    });

  stop(): Promise<void> {
    return this.inTurn("node", () => this.halt());
  }

  private halt(): Promise<void> {
    return (this.stopped ??= this.anvil.stop().finally(() => this.history.close()));
  }

  private async change(method: string, argument: unknown): Promise<unknown> {
    if (method === "eth_sendRawTransaction" && typeof argument === "string") {
      const hash = await this.node(method, [argument]);
      await this.addBlock(argument as Hex, 0);
      return hash;
    }
    if (method === "fixbond_giveGas" && typeof argument === "string" && isAddress(argument, { strict: false })) {
      await this.node("anvil_setBalance", [argument, GAS_BALANCE]);
      await this.history.append({ kind: "gas", address: argument, balance: GAS_BALANCE });
      return null;
    }
    if (method === "fixbond_skipTime" && Number.isInteger(argument)) {
      const seconds = argument as number;
      if (seconds >= 0 && seconds <= LONGEST_SKIP) return this.addBlock(null, seconds);
    }
    throw new RpcRefusal(-32601, "The local chain does not offer this method, or not with these parameters.");
  }

  private async addBlock(raw: Hex | null, skip: number): Promise<null> {
    try {
      const time = (await this.now()) + skip;
      await this.history.append({ kind: "block", time, raw, receiptsRoot: await this.mine(time) });
      return null;
    } catch (error) {
      throw error instanceof RpcRefusal ? unreachable(`the local chain could not mine (${error.message})`) : error;
    }
  }

  private async replay(path: string): Promise<void> {
    for (const [index, step] of this.history.steps.entries()) {
      try {
        if (step.kind === "gas") await this.node("anvil_setBalance", [step.address, step.balance]);
        if (step.kind !== "block") continue;
        if (step.raw) await this.node("eth_sendRawTransaction", [step.raw]);
        if ((await this.mine(step.time)) === step.receiptsRoot) continue;
      } catch (error) {
        if (isUnreachable(error)) throw error;
      }
      throw damaged(path, index + 1, "does not give the result that it gave at first");
    }
    await this.node("evm_setTime", [await this.now()]);
  }

  private async mine(time: number): Promise<Hex> {
    await this.node("evm_mine", [time]);
    return (await this.block("latest")).receiptsRoot;
  }

  /** Real time, unless the chain is ahead of it: a chain's clock never goes back. */
  private async now(): Promise<number> {
    return Math.max(Number((await this.block("pending")).timestamp), realTime());
  }

  private block(tag: string): Promise<RpcBlock> {
    return this.node("eth_getBlockByNumber", [tag, false]) as Promise<RpcBlock>;
  }
}

const realTime = (): number => Math.floor(Date.now() / 1000);
