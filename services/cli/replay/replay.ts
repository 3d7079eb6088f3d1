import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import { NO_TREE } from "../../../verifier-js/format/service-members.js";
import { compareStatements, isOverruled } from "../../signing/compare-statements.js";
import { makeStatement } from "../../signing/make-statement.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { failuresOf } from "../../verdict/judging/failures.js";
import { judgeCandidate } from "../../verdict/judging/judge-candidate.js";
import { readPatch } from "../../verdict/patch/read-patch.js";
import { earlierSeal } from "../../verdict/screening/export-task.js";
import { sha256 } from "../../verdict/tree/tree.js";
import { describeFailures, summaryOf } from "../check/describe-check.js";
import { openHome } from "../home.js";
import { printJson, printLines } from "../output.js";
import { watched } from "../watched.js";
import { replayNoPatch } from "./replay-no-patch.js";
import { readStatement } from "./read-statement.js";

export interface ReplayOptions {
  readonly sandbox: SandboxName;
  readonly root?: string;
  readonly json?: true;
}

const OUTCOMES = {
  same: [0, "Same result as the receipt."],
  different: [1, "DIFFERENT from the receipt."],
  unsure: [2, "This host could not tell."],
} as const;

const HELD = "The service held this job on grounds that are not replayed, so the verdicts were not compared.";

/** Runs `fixbond replay`, and returns its exit status. */
export async function replay(
  files: Record<"receipt" | "task" | "patch", string>,
  options: ReplayOptions,
): Promise<number> {
  const stated = await readStatement(files.receipt, options.root);
  const patch = await readPatch(files.patch);
  if (sha256(patch) !== stated.subject[0].digest.sha256) {
    const hint = "Give the patch byte for byte as it was submitted.";
    throw new Refusal("PATCH_MISMATCH", "The receipt is about another patch.", { hint, path: files.patch });
  }

  if (stated.predicate.candidate.tree === NO_TREE) {
    const { task } = earlierSeal(files.task, openHome(), stated.predicate.task.digest);
    return replayNoPatch(task, patch, options);
  }

  const { judgement, trials } = await watched(async (context) => {
    const { task, seal } = earlierSeal(files.task, context.home, stated.predicate.task.digest);
    const host = { ...context, sandbox: await openSandbox(options.sandbox, context.home) };
    return judgeCandidate(task, seal, candidateOf(task, patch), host);
  });

  const { decision, evidence } = judgement;
  const { result, differences } = compareStatements(stated, makeStatement(judgement, new Date()));
  const [status, headline] = OUTCOMES[result];
  const failures = failuresOf(evidence, trials);
  const signatureChecked = options.root !== undefined;
  if (options.json) {
    printJson({ result, ...decision, differences, signatureChecked, failures });
    return status;
  }
  printLines([
    headline,
    summaryOf(decision, evidence),
    ...(isOverruled(stated.predicate.reason) ? [HELD] : []),
    ...differences.map(({ what, receipt, replay }) => `  ${what}: ${receipt} in the receipt, ${replay} here`),
    ...describeFailures(failures, evidence.runs.length).flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])),
    ...(signatureChecked ? [] : ["", "The receipt's signature was not checked. Add --root to check it."]),
  ]);
  return status;
}
