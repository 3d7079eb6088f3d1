import { HostError } from "../../sandbox/host-error.js";
import type { Predicate } from "../../verifier-js/format/statement.js";
import type { Verifier } from "../../verifier-js/verify.js";
import { issueLocalReceipt } from "../signing/issue-local-receipt.js";
import { keepReceipt } from "../signing/keep-receipt.js";
import { type Diagnostic, Refusal } from "../verdict/diagnostic.js";
import type { Host } from "../verdict/host.js";
import { candidateOf } from "../verdict/judging/candidate.js";
import { failuresOf } from "../verdict/judging/failures.js";
import { judgeCandidate } from "../verdict/judging/judge-candidate.js";
import { type Outcome, STATUS_OF_VERDICT } from "./grade.js";
import type { GradeFolder } from "./grade-folder.js";
import type { Prediction } from "./predictions/parse-predictions.js";
import type { SharedTask } from "./shared-task.js";
import { standingVerdict } from "./standing-verdict.js";

export interface Grader {
  readonly host: Host;
  readonly folder: GradeFolder;
  readonly verify: Verifier;
}

const NO_TASK: Diagnostic = {
  code: "TASK_NOT_FOUND",
  severity: "error",
  message: "No folder with a task.yaml is named by this instance id.",
};

/** Whatever goes wrong becomes this prediction's outcome. Only an interruption is thrown. */
export async function gradePrediction(
  prediction: Prediction,
  shared: SharedTask | undefined,
  grader: Grader,
): Promise<Outcome> {
  try {
    const outcome = await attempt(prediction, shared, grader).catch((error: unknown) => {
      if (error instanceof Refusal) return refused(error.diagnostic);
      throw error;
    });
    // A mistyped folder of tasks must not cost the receipts of a finished run.
    if (shared && !("receipt" in outcome)) grader.folder.forget(prediction);
    return outcome;
  } catch (error) {
    grader.host.signal?.throwIfAborted();
    const { code, hint } = error instanceof HostError ? error : { code: "INTERNAL_ERROR", hint: undefined };
    const message = error instanceof Error ? error.message : String(error);
    return { status: "error", host_fault: true, diagnostics: [{ code, severity: "error", message, hint }] };
  }
}

async function attempt(prediction: Prediction, shared: SharedTask | undefined, grader: Grader): Promise<Outcome> {
  const { host, folder, verify } = grader;
  if (typeof prediction.patch !== "string") return refused(prediction.patch);
  if (!shared) return refused(NO_TASK);
  if (prediction.patch === "") return { status: "empty_patch" };

  // A patch that does not apply needs no screening.
  const patch = Buffer.from(prediction.patch);
  const candidate = candidateOf(shared.task(), patch);
  const seal = await shared.seal();
  const judged = ({ verdict, reason }: Pick<Predicate, "verdict" | "reason">, resumed: boolean): Outcome => ({
    status: STATUS_OF_VERDICT[verdict],
    verdict,
    reason,
    receipt: folder.receiptPath(prediction),
    resumed,
    diagnostics: [...seal.diagnostics.filter(({ severity }) => severity === "error"), ...candidate.repairs],
  });

  const earlier = folder.receipt(prediction);
  const standing = earlier && standingVerdict(verify, earlier, { patch, seal, sandbox: host.sandbox.description });
  if (standing) return judged(standing, true);

  folder.forget(prediction);
  const { judgement, trials } = await judgeCandidate(shared.task(), seal, candidate, host);
  const receipt = await issueLocalReceipt(host.home, judgement);
  keepReceipt(host.home, receipt, judgement.evidence);
  folder.keep(prediction, prediction.patch, failuresOf(judgement.evidence, trials), receipt.text);
  return judged(judgement.decision, false);
}

function refused(diagnostic: Diagnostic): Outcome {
  return { status: "error", host_fault: false, diagnostics: [diagnostic] };
}
