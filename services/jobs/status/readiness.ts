import { rememberFor } from "../remember-for.js";
import { within } from "../within.js";

const PATIENCE_MS = 2000;
const FRESH_MS = 500;

/** Each says whether a part works. A failure or a late answer is a no. */
export type Probes = Readonly<Record<string, () => Promise<boolean>>>;

export interface Readiness {
  readonly ok: boolean;
  readonly checks: Record<string, boolean>;
}

/** A probe that hangs is not started again, so anyone may ask as often as they like. */
export function watchReadiness(probes: Probes, clock: () => Date): () => Promise<Readiness> {
  const shared = Object.entries(probes).map(([name, probe]) => [name, rememberFor(FRESH_MS, clock, probe)] as const);
  return async () => {
    const answers = await Promise.all(
      shared.map(async ([name, probe]) => [name, (await within(PATIENCE_MS, probe())) === true] as const),
    );
    return { ok: answers.every(([, ok]) => ok), checks: Object.fromEntries(answers) };
  };
}
