import { printLines } from "../output.js";

const WIDTH = 20;
const ERASE = "\r\u001b[K";

/** A line for each finished item. On a terminal, a live bar stays below them. */
export class ProgressBar {
  readonly #started = Date.now();
  readonly #tallies = new Map<string, number>();
  readonly #timer: NodeJS.Timeout | undefined;
  #done = 0;
  #worked = 0;

  constructor(
    private readonly total: number,
    private readonly stream: NodeJS.WriteStream = process.stderr,
  ) {
    if (stream.isTTY && process.env.TERM !== "dumb") this.#timer = setInterval(() => this.#draw(), 1000).unref();
    else printLines([`${this.#counter()} started`], stream);
    this.#draw();
  }

  /** Only items that `worked` tell how long the rest will take. */
  advance(line: string, { tally, worked }: { tally: string; worked: boolean }): void {
    this.#done += 1;
    this.#worked += Number(worked);
    this.#tallies.set(tally, (this.#tallies.get(tally) ?? 0) + 1);
    if (this.#timer) this.stream.write(ERASE);
    printLines([`${this.#counter()} ${line}`], this.stream);
    this.#draw();
  }

  close(): void {
    clearInterval(this.#timer);
    if (this.#timer) this.stream.write(ERASE);
  }

  #counter(): string {
    return `[${String(this.#done).padStart(String(this.total).length)}/${this.total}]`;
  }

  #draw(): void {
    if (!this.#timer) return;
    const bar = "█".repeat(Math.floor((WIDTH * this.#done) / this.total)).padEnd(WIDTH, "░");
    const spent = Date.now() - this.#started;
    const left = this.#worked > 0 ? `, ${clock((spent / this.#worked) * (this.total - this.#done))} left` : "";
    const tallies = [...this.#tallies].map(([name, count]) => `, ${count} ${name}`).join("");
    const line = `${bar} ${this.#counter()} ${clock(spent)}${left}${tallies}`;
    this.stream.write(ERASE + line.slice(0, (this.stream.columns || 80) - 1));
  }
}

function clock(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
