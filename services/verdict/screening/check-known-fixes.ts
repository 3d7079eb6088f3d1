import { Refusal } from "../diagnostic.js";
import type { Host } from "../host.js";
import { type Candidate, candidateOf } from "../judging/candidate.js";
import { type Failure, failuresOf } from "../judging/failures.js";
import { judgeCandidate } from "../judging/judge-candidate.js";
import type { Judgement } from "../judging/judgement.js";
import { type FixFolder, fixFoldersOf } from "../task/known-fixes.js";
import type { Task } from "../task/task.js";
import type { FindingCode, Findings } from "./findings.js";
import type { Seal } from "./seal.js";
import { SandboxFault } from "./survey.js";

export interface KnownFix {
  readonly folder: FixFolder;
  /** From the task's folder. */
  readonly path: string;
  readonly candidate: Candidate;
}

/** Applies each patch of `alternatives/` and `wrong/`. It runs nothing, so a bad file is reported at once. */
export function knownFixesOf(task: Task, findings: Findings): KnownFix[] {
  return fixFoldersOf(task).flatMap(([folder, patches]) =>
    [...patches].flatMap(([name, { content }]) => {
      const path = `${folder}/${name}`;
      try {
        return [{ folder, path, candidate: candidateOf(task, content) }];
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        findings.add("KNOWN_FIX_DOES_NOT_APPLY", error.message, path);
        return [];
      }
    }),
  );
}

/** Judges each as an agent's patch would be judged, under the seal as it stands. */
export async function checkKnownFixes(
  fixes: readonly KnownFix[],
  { task, seal, findings }: { task: Task; seal: Seal; findings: Findings },
  { home, sandbox, progress, signal }: Host,
): Promise<void> {
  // Judging's own steps would speak of "the patch".
  const host = { home, sandbox, signal, progress: { step: () => undefined, count: progress.count.bind(progress) } };
  for (const { folder, path, candidate } of fixes) {
    progress.step(`Screening: judging ${path}`);
    const { judgement, trials } = await judgeCandidate(task, seal, candidate, host);
    const { verdict, reason } = judgement.decision;
    const failures = failuresOf(seal, trials);
    if (reason === "SANDBOX_FAULT" || reason === "CONTROL_FAILED") {
      const shown = failures.filter(({ of, test }) => (reason === "SANDBOX_FAULT" ? test === null : of === "control"));
      throw new SandboxFault(`${path} could not be judged (${reason}).${explain(shown)}`);
    }
    const code = findingFor(folder, judgement);
    if (code) findings.add(code, `It gets ${verdict} (${reason}).${explain(failures)}`, path);
  }
}

function findingFor(folder: FixFolder, { decision, evidence }: Judgement): FindingCode | undefined {
  // Without a reference, this hold is the most that a patch can get.
  const passes = decision.verdict === "PASS" || decision.reason === "TASK_UNPROVEN";
  const fails = decision.verdict === "FAIL";
  if (folder === "wrong") return passes ? "WRONG_FIX_PASSES" : fails ? undefined : "WRONG_FIX_HELD";
  if (passes) return undefined;
  if (evidence.runs.some(({ ending }) => ending === "time_limit")) return "ALTERNATIVE_TOO_SLOW";
  return fails ? "ALTERNATIVE_FAILS" : "ALTERNATIVE_HELD";
}

function explain(failures: readonly Failure[]): string {
  const tests = failures.filter(({ test }) => test !== null);
  const first = tests[0] ?? failures[0];
  if (first === undefined) return "";
  const more = tests.length > 1 ? `, and ${tests.length - 1} more` : "";
  return `${first.test === null ? "" : ` The cause is ${first.test}${more}.`}\n${first.message}`;
}
