import { describeStrength } from "../../../../verifier-js/words/fairness.js";
import type { TaskView } from "../../../client/index.js";
import { counted } from "../../check/describe-seal.js";
import { describeSurvivors } from "../../check/describe-survivors.js";
import { rows } from "../../escrow/words/quantities.js";
import { diagnosticLines } from "../../output.js";
import { oneLine } from "./table.js";

/** `brief` leaves out the survivors, whose diffs are long, for a client who has read and accepted them. */
export function describeTask(task: TaskView, { brief = false } = {}): string[] {
  const { id, title, state, digest, proven, approvedAt, screening } = task;
  const admitted = state === "admitted" ? screening : null;
  const own = admitted ? admitted.tests.regression.length + admitted.tests.inProcess.length : 0;
  return [
    ...rows({
      Task: id,
      Title: oneLine(title),
      State: `${state.replace("_", " ")}${admitted && !proven ? ", as unproven" : ""}`,
      Digest: digest,
      Approved: approvedAt,
      Limits:
        admitted &&
        `${admitted.limits.seconds} s and ${admitted.limits.memoryMb} MB for each of ${counted(admitted.runs, "run")}`,
      Strength: admitted && proven ? `the tests ${describeStrength(admitted.strength ?? null)}` : null,
      Tests:
        admitted && `${counted(own, "regression test")}, and ${counted(admitted.tests.hidden.length, "hidden test")}:`,
    }),
    ...(admitted?.tests.hidden ?? []).map((test) => `  ${oneLine(test)}`),
    ...(screening?.diagnostics ?? []).flatMap(diagnosticLines),
    ...(brief ? [] : describeSurvivors(admitted?.survivors ?? [])),
  ];
}

export function taskSteps({ id, state, warnings, approvedAt }: TaskView): string[] {
  if (state === "screening") return [`Next: fixbond task show ${id} --wait`];
  if (state === "not_admitted") return ["This task cannot judge a patch. Mend it, and upload it again."];
  if (state === "erased") return ["This task has been erased. For a new job, upload it again."];
  const why =
    warnings > 0
      ? "Mend the warnings and upload the task again, or accept them before you post it"
      : "If you have read these tests, receipts can say so";
  const approve = approvedAt === null ? [`${why}: fixbond task approve ${id}`] : [];
  return [...approve, `Next: fixbond post ${id} --bounty AMOUNT`];
}
