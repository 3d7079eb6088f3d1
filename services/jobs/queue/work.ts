/** What a worker is asked to do. It holds only an id, so the queue never holds a secret. */
export interface Work {
  readonly kind: "screen" | "run" | "challenge";
  /** An uploaded task's id, a job's, or a challenge's. */
  readonly id: string;
}
