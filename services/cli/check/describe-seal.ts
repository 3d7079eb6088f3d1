import { describeStrength } from "../../../verifier-js/words/fairness.js";
import type { Seal } from "../../verdict/screening/seal.js";
import { diagnosticLines } from "../output.js";
import { describeSurvivors } from "./describe-survivors.js";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function describeSeal(seal: Seal): string[] {
  const { admitted, diagnostics, tests, limits, files, strength, survivors = [] } = seal;
  const findings = diagnostics.flatMap(diagnosticLines);
  if (!admitted) return ["Not admitted: this task cannot judge a patch.", "", ...findings];
  const alone = tests.inProcess.length === 0 ? "" : `, and ${tests.inProcess.length} more that run in one process`;
  return [
    `Admitted${files.reference === null ? " as unproven" : ""}: ${counted(tests.hidden.length, "hidden test")}, ` +
      `${counted(tests.regression.length, "regression test")}${alone}.`,
    `A run may take ${limits.seconds} s and ${limits.memoryMb} MB.`,
    ...(files.reference === null ? [] : [`The tests ${describeStrength(strength ?? null)}.`]),
    ...(findings.length > 0 ? ["", ...findings] : []),
    ...describeSurvivors(survivors),
  ];
}
