import { Refusal } from "../diagnostic.js";
import { MIB } from "../tree/limits.js";

export const PATCH_LIMITS = {
  bytes: 16 * MIB,
  lines: 500_000,
  files: 5000,
  /** Binary content after inflation, in all. */
  inflatedBytes: 64 * MIB,
  /** Lines read and compared while hunks are placed. It bounds the time that any patch can take. */
  steps: 20_000_000,
} as const;

export function tooLarge(cause: string): Refusal {
  return new Refusal("PATCH_TOO_LARGE", `The patch ${cause}.`, {
    hint: "Leave out generated files, data and anything else that the fix does not need.",
  });
}

export function checkPatchSize(bytes: number): void {
  if (bytes > PATCH_LIMITS.bytes) throw tooLarge(`is larger than ${PATCH_LIMITS.bytes / MIB} MiB`);
}

/** What one patch has used of the limits that add up over its files. */
export class Budget {
  #steps = 0;
  #inflated = 0;

  step(count: number): void {
    this.#steps += count;
    if (this.#steps > PATCH_LIMITS.steps) throw tooLarge("needs too much searching to place its hunks");
  }

  inflate(bytes: number): void {
    this.#inflated += bytes;
    if (this.#inflated > PATCH_LIMITS.inflatedBytes) {
      throw tooLarge(`holds more than ${PATCH_LIMITS.inflatedBytes / MIB} MiB of binary content`);
    }
  }
}
