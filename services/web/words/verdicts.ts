import type { Predicate, Verdict } from "../../../verifier-js/index.js";
import type { Tone } from "../ui/mark.js";
import { counted } from "./quantities.js";

export const VERDICT_TONES: Readonly<Record<Verdict, Tone>> = { PASS: "good", FAIL: "bad", INCONCLUSIVE: "warn" };

export const REASON_WORDS: Readonly<Record<string, string>> = {
  ALL_TESTS_PASSED: "The patch passed every test in every run.",
  BUG_NOT_FIXED: "The patch does not fix the bug: a hidden test fails.",
  REGRESSION: "The patch broke something that worked.",
  CRASHED: "The patched code crashed in every run.",
  TIME_LIMIT: "The patched code ran out of time in every run.",
  MEMORY_LIMIT: "The patched code ran out of memory in every run.",
  NO_ACCEPTABLE_PATCH: "No acceptable patch came, so nothing ran.",
  TASK_NOT_ADMITTED: "The task failed screening, so it cannot judge a patch.",
  BASE_UNSTABLE: "The unpatched code gives different results from run to run.",
  SANDBOX_FAULT: "The sandbox broke, which says nothing about the patch.",
  CONTROL_FAILED: "Code known to pass also failed at that time, so the patch may not be at fault.",
  CANDIDATE_UNSTABLE: "The patched code gives different results from run to run.",
  COMPARISON_UNTRUSTED: "A test made a comparison that the judge could not trust.",
  TASK_UNPROVEN: "Every test passed, but no reference fix shows that the tests are right.",
  BELIEF_NOT_FACT: "The task's tests have proved unreliable since screening, so they decide nothing.",
  SECOND_CHECK_DISAGREED: "An independent second check disagreed with the verdict.",
  SECOND_CHECK_UNSURE: "An independent second check could not confirm the verdict.",
};

export function reasonWords(reason: string): string {
  return REASON_WORDS[reason] ?? reason;
}

export function countWords(counts: Omit<Predicate["counts"], "delegatedComparisons">): string {
  if (counts.runs === 0) return "No test ran.";
  const sets = { hidden: counts.hidden, regression: counts.regression, "in-process": counts.inProcess };
  const tallies = Object.entries(sets).flatMap(([name, { passed, total }]) =>
    total > 0 ? `${passed} of ${total} ${name}` : [],
  );
  const runs = counts.runs === 1 ? "the one run" : `each of ${counted(counts.runs, "run")}`;
  return `${new Intl.ListFormat("en-GB").format(tallies)} tests passed in ${runs}.`;
}

export const TEST_SETS = [
  ["hidden", "Hidden tests"],
  ["regression", "Regression tests"],
  ["inProcess", "In-process tests"],
] as const;
