import type { PassView } from "../../../client/index.js";
import type { Cause, Obstacle } from "../../../verdict/challenge/challenge-run.js";
import { duration } from "../../escrow/words/quantities.js";
import { oneLine } from "./table.js";

type Challenge = PassView["challenges"][number];

const REASONS: Readonly<Record<string, string>> = {
  TEST_FLAKY: "A test no longer passes every time on known-good code, and is now noise.",
  TEST_SEED_DEPENDENT: "A hidden test passes only under some hash seeds, and is now noise.",
  SCREENING_NOT_REPRODUCED: "The hidden tests passed without any fix.",
  VERDICT_NOT_REPRODUCED: "The patch did not get its verdict again.",
  SANDBOX_FAULT: "The sandbox broke.",
  ENVIRONMENT_UNAVAILABLE: "The worker could not build the task's Python environment.",
  RUNS_UNTELLING: "The runs met a limit, the host was busy, or the tests did not load.",
  TASK_ERASED: "The task was erased meanwhile.",
  NO_WORKER: "No worker has the sandbox that the job's terms demand.",
  DENIED: "The policy denied the runs.",
  ABANDONED: "No worker finished the runs.",
} satisfies Record<Cause | Obstacle, string>;

const OUTCOMES = {
  frozen: "is frozen for its reviewer",
  settled: "was already settled",
  too_late: "could no longer be frozen",
  no_verdict: "has no PASS or FAIL yet",
};

export function describePass(pass: PassView): string[] {
  const { id, confirmed, contradicted, unsure, challenges, leftOver } = pass;
  if (leftOver === 0 && challenges.length === 0) {
    return ["There is nothing to challenge. A pass takes the admitted tasks that are neither erased nor refuted."];
  }
  const unlisted = confirmed + contradicted + unsure - challenges.length;
  const time = `${duration(Math.round(pass.spent))} of a budget of ${duration(pass.budget)}`;
  return [
    ...challenges.flatMap(describeChallenge),
    ...(unlisted > 0 ? [`And ${unlisted} more.`] : []),
    `${confirmed} confirmed, ${contradicted} contradicted, ${unsure} unsure, in ${time}.`,
    ...(leftOver ? [`The budget had no room for ${leftOver} more.`] : []),
    ...(leftOver === null ? [`The pass goes on. Follow it with: fixbond challenge --show ${id}`] : []),
  ];
}

function describeChallenge({ task, title, job, expected, result, reason, beliefs, corrections }: Challenge): string[] {
  const subject = job === null ? `task ${task}: ${oneLine(title)}` : `the ${oneLine(expected)} of job ${job}`;
  const notes = [
    ...(reason === null ? [] : [`${REASONS[reason] ?? ""} [${oneLine(reason)}]`]),
    ...(beliefs.wavered > 0 ? [`Beliefs that lapsed once, and not again: ${beliefs.wavered}.`] : []),
    ...(beliefs.needPinning > 0 ? [`Beliefs that need the pinned order or hash seed: ${beliefs.needPinning}.`] : []),
    ...corrections.map(({ job, outcome, erratum }) => {
      const about = job === null ? "The task" : `Job ${job}`;
      return outcome ? `${about} ${OUTCOMES[outcome]}. Erratum ${erratum}` : `${about} is yet to be dealt with.`;
    }),
    ...(result === "contradicted" && job === null ? [`It takes no new jobs. See: fixbond task beliefs ${task}`] : []),
  ];
  const label = result === "contradicted" ? "CONTRADICTED" : (result ?? "running");
  return [`${label.padEnd(14)}${subject}`, ...notes.map((note) => `${" ".repeat(14)}${note}`)];
}
