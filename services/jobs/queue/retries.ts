import { MAX_FAULTS } from "../../gate/records/runs.js";

/** Why a lease brought no result. */
export type Setback =
  /** The worker fell silent. */
  | "lapsed"
  /** The worker was told to stop, which says nothing against the work. */
  | "stopped"
  /** The worker, or the service, could not do its part. */
  | "failed"
  /** The report shows a sandbox fault. */
  | "fault";

/** Below the shipped policy's quota of twenty. */
export const MAX_ATTEMPTS = 10;

interface Counts {
  readonly attempts: number;
  readonly faults: number;
  readonly setbacks: number;
}

/** Only attempts that got their material count, so an outage of the service or the chain spends no work. */
export function afterSetback(
  before: Counts,
  setback: Setback,
  leaseSeconds: number,
): Omit<Counts, "attempts"> & { readonly state: "waiting" | "spent"; readonly pauseSeconds: number } {
  const faults = before.faults + (setback === "fault" ? 1 : 0);
  const setbacks = before.setbacks + 1;
  if (faults >= MAX_FAULTS || before.attempts >= MAX_ATTEMPTS) {
    return { state: "spent", faults, setbacks, pauseSeconds: 0 };
  }
  const pauseSeconds = setback === "stopped" ? 0 : leaseSeconds * Math.min(2 ** before.setbacks / 10, 4);
  return { state: "waiting", faults, setbacks, pauseSeconds };
}
