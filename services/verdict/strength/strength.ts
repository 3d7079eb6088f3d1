/** How the tests fared against the wrong fixes that screening derived. Counts alone, so anyone may see them. */
export interface Strength {
  /** Those that the tests caught, and those that passed although they were shown to be wrong. */
  readonly tried: number;
  readonly caught: number;
  /** Derived, but not run to an end. */
  readonly undecided: number;
  /** The time budget. */
  readonly seconds: number;
}

/** A derived fix that passes every test. It shows the reference and hidden tests, so only the task's owner sees it. */
export interface Survivor {
  /** How it differs from the reference. */
  readonly change: string;
  /** What shows it to be wrong. Without any, it may be as right as the reference, and is not counted. */
  readonly evidence?: string;
  /** Against `repo/`. Absent if it is too large to keep, or if the host has no git. */
  readonly patch?: string;
}
