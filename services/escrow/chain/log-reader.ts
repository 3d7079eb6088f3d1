import { type Address, type Hex, numberToHex } from "viem";
import type { MinedLog } from "../sender/outbox.js";
import type { Chain } from "./connect-chain.js";
import { RpcRefusal } from "./rpc.js";

const WIDEST = 2000n;
const SUCCESSES_TO_WIDEN = 16;

/** Reads one contract's logs, a bounded range at a time. Providers' limits differ, and so do the words for them. */
export class LogReader {
  private width = WIDEST;
  private successes = 0;

  constructor(
    private readonly chain: Chain,
    private readonly address: Address,
  ) {}

  /** Reads from block `start` towards `limit`, up or down, as far as one request may. `end` is the last block read. */
  async read(start: bigint, limit: bigint, topics: Hex[] = []): Promise<{ logs: MinedLog[]; end: bigint }> {
    const step = limit < start ? -1n : 1n;
    for (;;) {
      const wanted = (limit - start) * step + 1n;
      const blocks = wanted < this.width ? wanted : this.width;
      const end = start + (blocks - 1n) * step;
      const [fromBlock, toBlock] = (step > 0n ? [start, end] : [end, start]).map((block) => numberToHex(block));
      try {
        const logs = await this.chain.request("eth_getLogs", [{ address: this.address, topics, fromBlock, toBlock }]);
        // A limit on results may have been due to one busy stretch.
        if (blocks === this.width && ++this.successes % SUCCESSES_TO_WIDEN === 0) this.resize(blocks * 2n);
        return { logs: logs.filter((log) => !log.removed), end };
      } catch (error) {
        if (!(error instanceof RpcRefusal) || blocks === 1n) throw error;
        this.resize(blocks / 2n);
      }
    }
  }

  private resize(width: bigint): void {
    this.width = width < WIDEST ? width : WIDEST;
    this.successes = 0;
  }
}
