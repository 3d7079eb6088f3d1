import fc from "fast-check";

export const KINDS = ["worker", "api", "postgres", "redis", "rpc"] as const;
export type Kind = (typeof KINDS)[number];

/** `unsent` and `sent` hold one of the service's transactions in the proxy, before and after the node has it. */
export type Moment = "queued" | "running" | "signing" | "unsent" | "sent";

export interface Fault {
  readonly kind: Kind;
  readonly moment: Moment;
  /** It is aimed once this many jobs have begun. */
  readonly afterJobs: number;
  /** From the moment to the blow, so that blows fall between different steps. */
  readonly delayMs: number;
  readonly downMs: number;
}

const ANY: readonly Moment[] = ["signing", "sent", "running", "unsent"];
const MOMENTS: Record<Kind, readonly Moment[]> = {
  worker: ["running"],
  redis: ["queued", "running"],
  ...{ api: ANY, postgres: ANY, rpc: ANY },
};
const JOBS_A_ROUND = 20;

/** Rounds of every kind of fault, each in an order of its own. From round to round, a kind goes through its moments. */
export function schedule(jobs: number, seed: number): Fault[] {
  const rounds = Math.ceil(jobs / JOBS_A_ROUND);
  const times = fc.record({ delayMs: fc.nat(200), downMs: fc.nat(rounds > 1 ? 3000 : 300) });
  const round = fc.record({
    kinds: fc.shuffledSubarray([...KINDS], { minLength: KINDS.length }),
    times: fc.array(times, { minLength: KINDS.length, maxLength: KINDS.length }),
  });
  const faults = fc.sample(round, { seed, numRuns: rounds, unbiased: true }).flatMap(({ kinds, times }, number) =>
    kinds.map((kind, place) => {
      const moment = MOMENTS[kind].at((Math.abs(seed) + number + KINDS.indexOf(kind)) % MOMENTS[kind].length)!;
      return { kind, moment, ...times[place]! };
    }),
  );
  return faults.map((fault, index) => ({ ...fault, afterJobs: Math.ceil(((index + 1) * jobs) / faults.length) }));
}
