import type { Survivor } from "../../verdict/strength/strength.js";

/** A diff is not indented, so that it applies as it is copied. */
export function describeSurvivors(survivors: readonly Survivor[]): string[] {
  const wrong = survivors.flatMap(({ change, evidence, patch }) =>
    evidence === undefined
      ? []
      : ["", `A wrong fix passes: ${change}.`, `  ${evidence}`, ...(patch ? [patch.replace(/\n$/, "")] : [])],
  );
  const others = survivors.filter(({ evidence }) => evidence === undefined).map(({ change }) => `  ${change}`);
  const heading = "These changes to the reference pass, but no input shows them wrong, so they do not count:";
  return [...wrong, ...(others.length > 0 ? ["", heading, ...others] : [])];
}
