/** Background work that the service repeats. Any number of processes may do the same duty at once. */
export interface Duty {
  readonly name: string;
  /** The pause after a round that left nothing to do, or that failed. */
  readonly everyMs: number;
  /** A PostgreSQL channel on which a notification ends the pause early. */
  readonly wakeOn?: string;
  /** One round. It resolves to whether more is waiting. */
  round(signal: AbortSignal): Promise<boolean>;
}
