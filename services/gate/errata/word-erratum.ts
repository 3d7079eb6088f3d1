import type { Erratum } from "../../../verifier-js/format/erratum.js";
import type { Grounds, GroundsFrom } from "./grounds.js";

type Words = Pick<Erratum, "reason" | "happened" | "why" | "changed">;

const HOLDS = {
  dispute: "A party disputed the verdict",
  freeze: "The service froze the job",
  "untrusted-key": "The verdict's key was not trusted",
  inconclusive: "The job was held",
};

const OUTCOMES = {
  pay: "The agent got the bounty, and its deposit back.",
  refund: "The client got the bounty back, and the agent forfeited any deposit.",
  unwind: "The client got the bounty back, and the agent its deposit.",
};

const UNFROZEN = {
  settled: "The job was already settled, which cannot be undone.",
  too_late: "The job could no longer be frozen.",
  other: "The job was not frozen.",
};

/** What happened, why, and what changed. `ofJob` is false for an erratum about a whole task. */
export function wordErratum(grounds: Grounds, ofJob: boolean): Words {
  if (grounds.source === "challenge") return wordContradiction(grounds, ofJob);
  if (grounds.source === "operator") {
    return { reason: "OPERATOR_STATEMENT", happened: grounds.happened, why: grounds.why, changed: grounds.changed };
  }
  return {
    reason: "VERDICT_OVERTURNED",
    happened: `The job's reviewer overturned its ${grounds.verdict}.`,
    why: `${HOLDS[grounds.hold ?? "inconclusive"]}, and the reviewer decided to ${grounds.outcome}. The reviewer's reasons are not public, as they may quote hidden tests.`,
    changed: OUTCOMES[grounds.outcome],
  };
}

function wordContradiction(grounds: GroundsFrom<"challenge">, ofJob: boolean): Words {
  const { reason, tests, replayed, withdrawn } = grounds;
  const some = tests === 0 ? "some of the task's tests" : `${tests} of the task's tests`;
  const changed = `${wordFreezes(grounds, ofJob)}${withdrawn ? " The task takes no new jobs." : ""}`;
  switch (reason) {
    case "TEST_FLAKY":
      return {
        reason,
        happened: `The challenge pass found ${some} to be flaky, though screening had found no such thing.`,
        why: "The same code gave different outcomes when it ran again, with the order of tests and the hash seed varied.",
        changed: `A flaky test is noise, and supports no PASS or FAIL. ${changed}`,
      };
    case "TEST_SEED_DEPENDENT":
      return {
        reason,
        happened: `The challenge pass found ${some} to depend on Python's hash seed.`,
        why: "The same code gave another outcome under another seed, so the pinned seed could favour one right fix over another.",
        changed: `Such a test is noise, and supports no PASS or FAIL. ${changed}`,
      };
    case "SCREENING_NOT_REPRODUCED":
      return {
        reason,
        happened: "The challenge pass screened the task again, and got another result.",
        why: `On the buggy code or the reference fix, ${tests === 0 ? "the run" : some} no longer ended as at screening.`,
        changed: `Confidence in the task's screening was lowered. ${changed}`,
      };
    case "VERDICT_NOT_REPRODUCED":
      return {
        reason,
        happened: `The challenge pass judged the patch again, and got ${replayed ?? "another verdict"}.`,
        why: `With the order of tests and the hash seed varied, ${tests === 0 ? "the run" : some} did not end as before.`,
        changed: `Confidence in the verdict was lowered. ${changed}`,
      };
  }
}

function wordFreezes({ frozen, unfrozen }: GroundsFrom<"challenge">, ofJob: boolean): string {
  if (ofJob) return frozen > 0 ? "The job was frozen for its reviewer." : UNFROZEN[unfrozen ?? "other"];
  if (frozen === 0) return "No job was frozen.";
  return frozen === 1 ? "1 job was frozen for its reviewer." : `${frozen} jobs were frozen for their reviewers.`;
}
