import type { TestResult } from "../../services/verdict/runner/test-runner.js";

/** "fails" can give a FAIL. "declined" and "doubted" hold the job. Only "passes" counts towards a PASS. */
export function standing({ outcome, declined, doubted }: TestResult): string {
  if (outcome === "passed") return doubted ? "doubted" : "passes";
  return outcome === "skipped" ? "skipped" : declined ? "declined" : "fails";
}
