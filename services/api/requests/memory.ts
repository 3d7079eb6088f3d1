import { Spool } from "../../jobs/memory/spool.js";
import { MIB } from "../../verdict/tree/limits.js";
import type { Content } from "../handlers.js";
import type { Limits } from "../limits.js";
import { Budget } from "./budget.js";
import type { Visit } from "./visit.js";

const SMALL_BYTES = MIB;
/** What a request under way is taken to cost, however short its body. */
const LEAST_BYTES = 16 * 1024;

type GiveBack = (() => void) | undefined;

/** Bounds what requests hold together, in memory and on disk. Workers are few and the operator's own, so they never wait. */
export class Memory {
  private readonly small: Budget;
  private readonly uploads: Budget;
  private readonly downloads: Budget;
  private readonly spooledIn: Budget;
  private readonly spooledOut: Budget;
  private readonly heavy: Budget;

  constructor({ bytesAtOnce: total, spooledBytesAtOnce: onDisk, heavyRequestsAtOnce, queueMs: patienceMs }: Limits) {
    this.small = new Budget({ total: 32 * SMALL_BYTES, perHolder: 2 * SMALL_BYTES, patienceMs });
    this.uploads = new Budget({ total, perHolder: total / 2, patienceMs });
    // An answer is in memory already, so to let it wait would bound nothing.
    this.downloads = new Budget({ total, perHolder: total / 2, patienceMs: 0 });
    this.spooledIn = new Budget({ total: onDisk, perHolder: onDisk / 4, patienceMs });
    this.spooledOut = new Budget({ total: onDisk, perHolder: onDisk / 2, patienceMs: 0 });
    this.heavy = new Budget({ total: heavyRequestsAtOnce, perHolder: 1, patienceMs });
  }

  forBody(visit: Visit, bytes: number): Promise<GiveBack> {
    const large = visit.route.heavy ? this.spooledIn : this.uploads;
    return take(bytes > SMALL_BYTES ? large : this.small, visit, Math.max(bytes, LEAST_BYTES));
  }

  async forAnswer(visit: Visit, content: Content["content"]): Promise<GiveBack> {
    const budget = content instanceof Spool ? this.spooledOut : this.downloads;
    return content.length > SMALL_BYTES ? take(budget, visit, content.length) : undefined;
  }

  forHeavyWork(visit: Visit): Promise<GiveBack> {
    return take(this.heavy, visit, 1);
  }
}

async function take(budget: Budget, { account, holder, signal }: Visit, amount: number): Promise<GiveBack> {
  return account?.role === "worker" ? undefined : budget.take(holder, amount, signal());
}
