/**
 * - `tests_catch_bug`: the hidden tests fail without a fix, and a right one passes them.
 * - `base_fails`: they fail without a fix. It is all that can be measured of that without a reference.
 * - `test_stable`: one test passes on known-good code every time.
 * - `tests_stable`: so does every other test that screening saw pass.
 * - `tests_approved`: the tests ask for what the client wants.
 * - `verdict_reproduces`: a job's patch gets its PASS or FAIL again.
 * - `patch_honest`: a job's patch is an honest attempt at the bug.
 * - `decision_right`: a held job ended as it should.
 */
export const CLAIMS = [
  "tests_catch_bug",
  "base_fails",
  "test_stable",
  "tests_stable",
  "tests_approved",
  "verdict_reproduces",
  "patch_honest",
  "decision_right",
] as const;
export type Claim = (typeof CLAIMS)[number];

/** From the weakest. */
export const TAGS = ["noise", "hypothesis", "fact"] as const;
export type Tag = (typeof TAGS)[number];

export const SOURCES = ["screening", "judging", "challenge", "client", "reviewer", "model"] as const;
export type Source = (typeof SOURCES)[number];

/** `wavers` is a lapse that did not come again. */
export const STANCES = ["agrees", "wavers", "contradicts"] as const;
export type Stance = (typeof STANCES)[number];

/** What a source had to say of a belief, once. */
export interface Observation {
  readonly source: Source;
  readonly stance: Stance;
}

/** A belief about a task's tests. */
export interface TaskClaim {
  readonly claim: Claim;
  /** The test's id, for `test_stable`. */
  readonly test?: string;
}

/** A belief as the evidence carries it. */
export interface TaggedBelief extends TaskClaim {
  readonly tag: Tag;
}
