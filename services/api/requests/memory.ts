import { MIB } from "../../verdict/tree/limits.js";
import type { Limits } from "../limits.js";
import { Budget } from "./budget.js";
import type { Visit } from "./visit.js";

const SMALL_BYTES = MIB;
/** What a request under way is taken to cost, however short its body. */
const LEAST_BYTES = 16 * 1024;

type GiveBack = (() => void) | undefined;

/** Bounds what requests hold in memory together. Workers are few and the operator's own, so they never wait. */
export class Memory {
  private readonly small: Budget;
  private readonly uploads: Budget;
  private readonly downloads: Budget;
  private readonly heavy: Budget;

  constructor({ bytesAtOnce: total, heavyRequestsAtOnce, queueMs: patienceMs }: Limits) {
    this.small = new Budget({ total: 32 * SMALL_BYTES, perHolder: 2 * SMALL_BYTES, patienceMs });
    this.uploads = new Budget({ total, perHolder: total / 2, patienceMs });
    // An answer is in memory already, so to let it wait would bound nothing.
    this.downloads = new Budget({ total, perHolder: total / 2, patienceMs: 0 });
    this.heavy = new Budget({ total: heavyRequestsAtOnce, perHolder: 1, patienceMs });
  }

  forBody(visit: Visit, bytes: number): Promise<GiveBack> {
    return take(bytes > SMALL_BYTES ? this.uploads : this.small, visit, Math.max(bytes, LEAST_BYTES));
  }

  async forAnswer(visit: Visit, bytes: number): Promise<GiveBack> {
    return bytes > SMALL_BYTES ? take(this.downloads, visit, bytes) : undefined;
  }

  forHeavyWork(visit: Visit): Promise<GiveBack> {
    return take(this.heavy, visit, 1);
  }
}

async function take(budget: Budget, { account, holder, signal }: Visit, amount: number): Promise<GiveBack> {
  return account?.role === "worker" ? undefined : budget.take(holder, amount, signal());
}
