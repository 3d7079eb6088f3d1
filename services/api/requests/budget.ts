import { TryLater } from "../try-later.js";

interface Claim {
  readonly holder: string;
  readonly amount: number;
  readonly admit: () => void;
}

export interface BudgetSize {
  readonly total: number;
  readonly perHolder: number;
  /** How long a claim waits. */
  readonly patienceMs: number;
}

/** Something scarce, handed out in order of arrival. A claim that is larger than the room for it gets in alone. */
export class Budget {
  private readonly waiting = new Set<Claim>();
  private readonly held = new Map<string, number>();
  private used = 0;

  constructor(private readonly size: BudgetSize) {}

  /** Resolves to the way to give it back, which is called once. */
  take(holder: string, amount: number, signal: AbortSignal): Promise<() => void> {
    return new Promise((resolve, reject) => {
      const stopWaiting = (): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        this.waiting.delete(claim);
      };
      const giveBack = (): void => {
        this.count(holder, -amount);
        this.admitWaiting();
      };
      const giveUp = (): void => {
        stopWaiting();
        reject(new TryLater("SERVER_BUSY", "The service has no room for this request now.", 5));
        this.admitWaiting();
      };
      const admit = (): void => {
        stopWaiting();
        this.count(holder, amount);
        resolve(giveBack);
      };
      const claim = { holder, amount, admit };
      const timer = setTimeout(giveUp, this.size.patienceMs);
      if (signal.aborted) return giveUp();
      signal.addEventListener("abort", giveUp);
      this.waiting.add(claim);
      this.admitWaiting();
    });
  }

  private admitWaiting(): void {
    for (const { holder, amount, admit } of this.waiting) {
      if (!fits(amount, this.held.get(holder) ?? 0, this.size.perHolder)) continue;
      // Nobody passes a claim that waits for room, or a large one would wait for ever.
      if (!fits(amount, this.used, this.size.total)) return;
      admit();
    }
  }

  private count(holder: string, change: number): void {
    const amount = (this.held.get(holder) ?? 0) + change;
    if (amount === 0) this.held.delete(holder);
    else this.held.set(holder, amount);
    this.used += change;
  }
}

function fits(amount: number, used: number, room: number): boolean {
  return used === 0 || used + amount <= room;
}
