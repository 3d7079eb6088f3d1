import type { Facts } from "../actions/actions.js";
import type { FactName } from "../actions/facts.js";
import { Denial } from "../denial.js";

/** The facts that broke a denial's rules. Unlike the names of rules, these mean the same under every policy. */
export function deniedOn(error: unknown): Partial<Pick<Facts, FactName>> {
  const broken = error instanceof Denial ? (error.decision?.broken ?? []) : [];
  return Object.fromEntries(broken.flatMap(({ core }) => Object.entries(core)));
}
