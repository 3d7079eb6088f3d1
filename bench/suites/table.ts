import { report } from "../service/report.js";
import type { Measurement } from "./measure.js";

const TARGETS = { ofAll: 99.5, ofEach: 97, timeRatio: 1.5 };

function row(name: string, ...cells: (string | number)[]): void {
  console.log(printable(name).padEnd(20) + cells.map((cell) => String(cell).padStart(12)).join(""));
}

/** Ids and messages are the project's own text. */
function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, "?");
}

function share(...measurements: Measurement[]): number {
  const native = measurements.reduce((sum, one) => sum + one.native, 0);
  return (100 * (native - measurements.reduce((sum, one) => sum + one.failures.size, 0))) / native;
}

/** Rounded down, so that a figure never seems to meet a target that it misses. */
function percent(value: number): string {
  return `${(Math.floor(value * 100) / 100).toFixed(2)}%`;
}

export function printHeading(): void {
  row("Project", "Native", "Black-box", "Share", "Native s", "Black-box s", "Ratio");
}

export function printProject(name: string, measurement: Measurement): void {
  const { native, failures, milliseconds: ms } = measurement;
  const times = ms ? [ms.native / 1000, ms.blackBox / 1000, ms.blackBox / ms.native].map((one) => one.toFixed(2)) : [];
  row(name, native, native - failures.size, percent(share(measurement)), ...times);
}

export function printFailures({ failures }: Measurement, explain: boolean): void {
  for (const [id, why] of failures) {
    console.log(printable(`  ${id}${explain ? `\n${why.replace(/^/gm, "      ")}` : ""}`));
  }
}

export function printTotals(measured: ReadonlyMap<string, Measurement>): void {
  const all = [...measured.values()];
  const native = all.reduce((sum, one) => sum + one.native, 0);
  row("All", native, native - all.reduce((sum, one) => sum + one.failures.size, 0));

  const ofAll = share(...all);
  report("Share of all tests", percent(ofAll), { target: `${TARGETS.ofAll}%`, met: ofAll >= TARGETS.ofAll });
  const lowest = Math.min(...all.map((one) => share(one)));
  report("Lowest share in a project", percent(lowest), { target: `${TARGETS.ofEach}%`, met: lowest >= TARGETS.ofEach });

  const ratios = all.flatMap(({ milliseconds: ms }) => (ms ? [ms.blackBox / ms.native] : [])).sort((a, b) => a - b);
  if (ratios.length === 0) return;
  const median = ((ratios[(ratios.length - 1) >> 1] ?? NaN) + (ratios[ratios.length >> 1] ?? NaN)) / 2;
  const goal = { target: `at most ${TARGETS.timeRatio}`, met: median <= TARGETS.timeRatio };
  report("Median project's ratio of times", median.toFixed(2), goal);
}
