import { createHash } from "node:crypto";

/** Choices that depend only on a name, so that any one case can be made again without the others. */
export class Random {
  readonly #name: string;
  #draws = 0;

  constructor(name: string) {
    this.#name = name;
  }

  bytes(length: number): Buffer {
    return createHash("shake256", { outputLength: length }).update(`${this.#name} ${this.#draws++}`).digest();
  }

  below(limit: number): number {
    return this.bytes(4).readUInt32BE() % limit;
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }
}
