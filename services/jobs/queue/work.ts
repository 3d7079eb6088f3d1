/** What a worker is asked to do. It holds only an id, so the queue never holds a secret. */
export interface Work {
  readonly kind: "screen" | "run";
  /** An uploaded task's id, or a job's. */
  readonly id: string;
}
