// The only place where a belief gets its tag and its confidence. Neither depends on the order of its history.
import { type Observation, type Source, type Stance, type Tag, type TaggedBelief, TAGS } from "./belief.js";

/** Sources that ran the code in fixbond's sandbox. The others only assert. */
const MEASURING: readonly Source[] = ["screening", "judging", "challenge"];

/** Screening and judging repeat their runs before they speak. */
const WEIGHTS: Readonly<Record<Source, number>> = {
  ...{ screening: 3, judging: 3, challenge: 1 },
  ...{ client: 0.5, reviewer: 0.5, model: 0.25 },
};

const measured = (history: readonly Observation[], stance: Stance): number =>
  history.filter((one) => one.stance === stance && MEASURING.includes(one.source)).length;

/** Noise is for good: what is flaky agrees most of the time, so later agreement shows nothing. */
export function tagOf(history: readonly Observation[]): Tag {
  if (measured(history, "contradicts") > 0) return "noise";
  return measured(history, "agrees") > 0 ? "fact" : "hypothesis";
}

/** Laplace's rule of succession on the weights, quartered for each measured contradiction. It ranks; it is no probability. */
export function confidenceOf(history: readonly Observation[]): number {
  const weight = (some: readonly Observation[]): number => some.reduce((sum, { source }) => sum + WEIGHTS[source], 0);
  const support = weight(history.filter(({ stance }) => stance === "agrees"));
  return (1 + support) / (2 + weight(history)) / 4 ** measured(history, "contradicts");
}

/**
 * The weakest tag under a PASS or a FAIL. An unproven task can give no PASS, and its FAIL says only that a test was
 * seen to fail, so that does not rest on the client's word that the tests are right.
 */
export function groundsOf(beliefs: readonly TaggedBelief[], proven: boolean): Tag {
  const grounds = beliefs.filter(({ claim, tag }) => proven || claim !== "tests_catch_bug" || tag !== "hypothesis");
  return TAGS.find((tag) => grounds.some((belief) => belief.tag === tag)) ?? "hypothesis";
}
