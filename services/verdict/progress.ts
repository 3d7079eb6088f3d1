/** Told what is going on, for a person who is waiting. */
export interface Progress {
  step(text: string): void;
  /** How far the current step has come. */
  count(done: number, total: number): void;
}
