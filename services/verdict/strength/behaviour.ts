import { isOfReport, type Sight, type Trace } from "./trace.js";

export interface Difference {
  /** The reference's. */
  readonly trace: Trace;
  /** The index of each sight that differs. */
  readonly at: readonly [number, ...number[]];
  /** What the other tree gave at the first. */
  readonly instead: Sight;
}

const keyOf = ({ script, variation }: Trace): string => JSON.stringify([script, variation]);

/** What the reference does steadily, for other trees to be held against. */
export class Behaviour {
  readonly traces: readonly Trace[];
  /** Where a script sees the clock, chance, or what an earlier run left behind. */
  readonly #unsteady = new Set<string>();

  /** The two are of the same runs, in other processes and in another order. */
  constructor(first: readonly Trace[], second: readonly Trace[]) {
    const again = new Map(second.map((trace) => [keyOf(trace), trace.sights]));
    this.traces = first.map((trace) => {
      const sights = again.get(keyOf(trace)) ?? [];
      const steady: Sight[] = [];
      for (const [at, sight] of trace.sights.entries()) {
        if (sights[at] === undefined) break;
        if (sights[at].value !== sight.value) this.#unsteady.add(`${trace.script} ${sight.site}`);
        if (sights[at].site !== sight.site) break;
        steady.push(sight);
      }
      return { ...trace, sights: steady };
    });
  }

  /** In the order of the reference's runs, which has those as written first, and then the gentlest variations. */
  differences(others: readonly Trace[]): Difference[] {
    const seen = new Map(others.map((trace) => [keyOf(trace), trace.sights]));
    return this.traces.flatMap((trace) => {
      const sights = seen.get(keyOf(trace)) ?? [];
      const [first, ...rest] = this.#differing(trace, sights);
      return first === undefined ? [] : [{ trace, at: [first, ...rest] as const, instead: sights[first] as Sight }];
    });
  }

  #differing(trace: Trace, sights: readonly Sight[]): number[] {
    const found: number[] = [];
    // A test as written may expect any exception. Elsewhere an accident means that the input makes no sense.
    const isMeant = trace.variation === null && !isOfReport(trace);
    for (const [at, expected] of trace.sights.entries()) {
      const sight = sights[at];
      if (sight === undefined) break;
      if (sight.site === expected.site && sight.value === expected.value) continue;
      if (expected.isAccident && !isMeant) break;
      const isSteady = ![expected, sight].some(({ site }) => this.#unsteady.has(`${trace.script} ${site}`));
      if (isSteady && sight.value !== expected.value) found.push(at);
      if (sight.site !== expected.site) break;
    }
    return found;
  }
}

/** It tells the client which test to add. */
export function describeDifference({ trace, at: [at], instead }: Difference): string {
  const { code, value } = trace.sights[at] as Sight;
  const where = isOfReport(trace) ? "the bug report's example" : trace.script;
  const input = trace.input === "" ? "" : `, with ${trace.input}`;
  return `In ${where}${input}: \`${code}\` ${value} on the reference, but ${instead.value} here.`;
}
