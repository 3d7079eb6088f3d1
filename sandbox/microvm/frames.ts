/** By their first byte; the twin of agent/channel.py. */
const KINDS = ["ready", "started", "events", "report"] as const;
const HEADER_BYTES = 5;
/** A report holds two programs' output, of which JSON may take six bytes for each. */
export const LARGEST_FRAME = 2 ** 20;

export type FrameKind = (typeof KINDS)[number];

/** Splits what a guest sends into frames: a kind, a length of four bytes, and that many more. It trusts none of it. */
export class FrameReader {
  #chunks: Buffer[] = [];
  #held = 0;
  #needed = HEADER_BYTES;
  #broken = false;

  constructor(private readonly onFrame: (kind: FrameKind, payload: Buffer) => void) {}

  /** False from the first byte that is no frame. */
  push(chunk: Buffer): boolean {
    if (this.#broken) return false;
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    if (this.#held < this.#needed) return true;
    let rest = Buffer.concat(this.#chunks);
    for (this.#needed = HEADER_BYTES; rest.length >= HEADER_BYTES; this.#needed = HEADER_BYTES) {
      const [kind, length] = [KINDS[rest.readUInt8(0)], rest.readUInt32BE(1)];
      this.#broken = kind === undefined || length > LARGEST_FRAME;
      if (kind === undefined || this.#broken) return false;
      this.#needed = HEADER_BYTES + length;
      if (rest.length < this.#needed) break;
      this.onFrame(kind, rest.subarray(HEADER_BYTES, this.#needed));
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = [rest];
    this.#held = rest.length;
    return true;
  }
}
