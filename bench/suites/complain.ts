import { RequirementError } from "../../sandbox/environment/requirement-error.js";
import { Refusal } from "../../services/verdict/diagnostic.js";

/** One project that cannot run stops no other, but the benchmark fails. */
export function complain(subject: string, error: unknown): void {
  if (!(error instanceof Refusal || error instanceof RequirementError)) throw error;
  console.error(`${subject}: ${error.message} ${error instanceof Refusal ? (error.diagnostic.hint ?? "") : ""}`);
  process.exitCode = 1;
}
