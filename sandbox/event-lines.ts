import { ALLOWANCES } from "./allowances.js";

const NEWLINE = 0x0a;

/** Splits the event stream into lines. A last line without its newline was cut short, and is never delivered. */
export class EventLines {
  #pending: Buffer[] = [];
  #room: number = ALLOWANCES.eventBytes;

  constructor(private readonly onLine: (line: string) => void) {}

  get overflowed(): boolean {
    return this.#room < 0;
  }

  push(chunk: Buffer): void {
    let rest = chunk.subarray(0, Math.max(0, this.#room));
    this.#room -= chunk.length;
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      const line = Buffer.concat([...this.#pending, rest.subarray(0, end)]).toString();
      this.#pending = [];
      rest = rest.subarray(end + 1);
      this.onLine(line);
    }
    if (rest.length > 0) this.#pending.push(rest);
  }
}
