// How the commands and the pages put a belief.
import type { BeliefView } from "./belief.js";

const CLAIM_WORDS: Readonly<Record<BeliefView["claim"], string>> = {
  tests_catch_bug: "The hidden tests catch the bug",
  base_fails: "The hidden tests fail without a fix",
  test_stable: "This test is stable",
  tests_stable: "The other tests are stable",
  tests_approved: "The tests ask for what the client wants",
  verdict_reproduces: "The verdict reproduces",
  patch_honest: "The patch is an honest attempt",
  decision_right: "The reviewer's decision is right",
};

export const claimWords = ({ claim }: BeliefView): string => CLAIM_WORDS[claim];

/** What a challenge last found against a belief, or for noise what made it so. Undefined if it found nothing. */
export function findingWords({ history }: BeliefView): string | undefined {
  const found = history.findLast(({ stance }) => stance === "contradicts") ?? history.at(-1);
  if (!found?.finding) return undefined;
  const lapses = `It did not hold in ${found.lapses} of ${found.runs} runs`;
  return {
    flaky: `${lapses}, also under the conditions in which verdicts are given.`,
    seed_dependent: `${lapses}: it depends on Python's hash seed, and fails with PYTHONHASHSEED=${found.hashSeed}.`,
    lapsed_once: `${lapses}, and that did not come again.`,
    needs_pinning: `${lapses}, but only in another order or under another hash seed than verdicts have.`,
  }[found.finding];
}
