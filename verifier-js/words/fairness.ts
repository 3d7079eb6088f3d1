import type { Predicate } from "../format/statement.js";

export type Fairness = Required<Pick<Predicate["task"], "strength" | "warnings">>;

/** Completes "The tests". */
export function describeStrength(strength: Fairness["strength"]): string {
  if (strength === null) return "were not tried on wrong fixes";
  const { tried, caught, undecided } = strength;
  const found = tried === 0 ? "met no wrong fix" : `catch ${caught} of ${tried} wrong fix${tried === 1 ? "" : "es"}`;
  return undecided === 0 ? found : `${found}, with ${undecided} more undecided`;
}

export function describeWarnings(warnings: number): string {
  return `${warnings === 0 ? "no" : warnings} open warning${warnings === 1 ? "" : "s"}`;
}

export function describeFairness({ strength, warnings }: Fairness): string {
  return `the tests ${describeStrength(strength)}; ${describeWarnings(warnings)}`;
}
