import { TryLater } from "../try-later.js";

interface Claim {
  readonly holder: string;
  readonly amount: number;
  readonly admit: () => void;
}

/** Something scarce, handed out in order of arrival. One holder gets at most half, or a single claim of any size. */
export class Budget {
  private readonly waiting = new Set<Claim>();
  private readonly held = new Set<Claim>();

  constructor(
    private readonly total: number,
    private readonly patienceMs: number,
  ) {}

  /** Resolves to the way to give it back. */
  take(holder: string, amount: number, signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const stopWaiting = (): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        this.waiting.delete(claim);
      };
      const giveBack = (): void => {
        this.held.delete(claim);
        this.admitWaiting();
      };
      const giveUp = (): void => {
        stopWaiting();
        reject(new TryLater("SERVER_BUSY", "The service is busy with other large requests.", 5));
        this.admitWaiting();
      };
      const admit = (): void => {
        stopWaiting();
        this.held.add(claim);
        resolve(giveBack);
      };
      const claim = { holder, amount, admit };
      const timer = setTimeout(giveUp, this.patienceMs);
      signal.addEventListener("abort", giveUp);
      this.waiting.add(claim);
      this.admitWaiting();
    });
  }

  private admitWaiting(): void {
    for (const claim of this.waiting) {
      const own = [...this.held].filter(({ holder }) => holder === claim.holder);
      if (!fits(claim, own, this.total / 2)) continue;
      // Nobody passes a claim that waits for room, or a large one would wait for ever.
      if (!fits(claim, [...this.held], this.total)) return;
      claim.admit();
    }
  }
}

function fits(claim: Claim, held: readonly Claim[], room: number): boolean {
  return held.length === 0 || held.reduce((sum, { amount }) => sum + amount, claim.amount) <= room;
}
