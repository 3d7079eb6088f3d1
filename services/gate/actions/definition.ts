import type { Fields, Role } from "./value-types.js";

/** From reads to the irreversible. The names sort in that order. */
export const CLASSES = ["R0", "R1", "R2", "R3", "R4", "R5"] as const;
export type ActionClass = (typeof CLASSES)[number];

export interface Definition {
  /** The lowest class that a policy may give it. */
  readonly class: ActionClass;
  /** Who may ask for it. */
  readonly roles: readonly Role[];
  readonly parameters: Fields;
  /** The parameter that names what it acts on. */
  readonly target: string;
  /** What the executor supplies: all of these, and no others. */
  readonly facts: Fields;
  /** CEL conditions that true readings always meet. Facts that break one were gathered wrongly, and are denied. */
  readonly consistency?: Readonly<Record<string, string>>;
}
