import { randomBytes } from "node:crypto";
import { buildEnvironment } from "../../../sandbox/environment/build-environment.js";
import type { EnvironmentLock } from "../../../sandbox/environment/python-environment.js";
import { RequirementError } from "../../../sandbox/environment/requirement-error.js";
import { resolveEnvironment } from "../../../sandbox/environment/resolve-environment.js";
import { Refusal } from "../diagnostic.js";
import type { Host } from "../host.js";
import { candidateOf } from "../judging/candidate.js";
import { pytestRunner } from "../runner/pytest-runner.js";
import { stretched } from "../runner/stretched.js";
import { strengthBudget } from "../strength/budget.js";
import { measureStrength } from "../strength/measure-strength.js";
import { studyOf } from "../strength/study.js";
import type { Measured } from "../strength/tally.js";
import type { Task } from "../task/task.js";
import { testLayout } from "../task/test-layout.js";
import type { Tree } from "../tree/tree.js";
import { checkUnstated } from "../unstated/check-unstated.js";
import { checkKnownFixes, knownFixesOf } from "./check-known-fixes.js";
import { Findings } from "./findings.js";
import { deriveLimits } from "./limits.js";
import { screenTests } from "./screen-tests.js";
import type { Screened, ScreeningRuns } from "./screening.js";
import { fileDigests, type Seal } from "./seal.js";
import { SandboxFault } from "./survey.js";

/** Checks that a task is fit to judge with, and seals it either way. */
export async function screenTask(task: Task, host: Host): Promise<Seal> {
  return (await screenWithRuns(task, host)).seal;
}

/** Likewise, with the runs that admitted it. They are no part of the seal. */
export async function screenWithRuns(task: Task, host: Host): Promise<{ seal: Seal; runs: ScreeningRuns }> {
  const seconds = strengthBudget(host);
  const findings = new Findings();
  checkOverlay(task, findings);
  const reference = referenceOf(task, findings);
  const fixes = knownFixesOf(task, findings);
  let lock: EnvironmentLock | null = null;
  let screened: Awaited<ReturnType<typeof screenTests>>;
  let measured: Measured | undefined;
  try {
    if (!findings.hasError) {
      const context = { ...host, onProgress: (text: string) => host.progress.step(text) };
      lock = await resolveEnvironment({ ...context, ...task.settings });
      const environment = await buildEnvironment({ ...context, lock });
      const workplace = { ...host, sandbox: stretched(host.sandbox), environment };
      const runner = pytestRunner(task, workplace);
      const screening = { task, reference, runner, findings, progress: host.progress };
      screened = await screenTests(screening);
      if (screened) {
        await checkUnstated(screening, screened, workplace);
        await checkKnownFixes(fixes, { task, seal: makeSeal(task, findings, lock, screened), findings }, host);
      }
      if (screened && reference && seconds > 0 && !findings.hasError) {
        const study = studyOf(task, reference, screened, workplace);
        measured = await measureStrength(study, { seconds, findings, progress: host.progress });
      }
    }
  } catch (error) {
    if (error instanceof RequirementError) findings.add("REQUIREMENTS_UNMET", error.message, "task.yaml");
    else if (error instanceof SandboxFault) findings.add("SANDBOX_FAULT", error.message);
    else throw error;
  }
  if (findings.hasError) screened = undefined;
  const seal = { ...makeSeal(task, findings, lock, screened), ...measured };
  return { seal, runs: screened?.runs ?? { base: [], reference: [] } };
}

/** For a task that no worker managed to screen. */
export function abandonedSeal(task: Task, damaged = false): Seal {
  const findings = new Findings();
  const cause = damaged ? "The stored copy of the upload was damaged." : "No worker finished screening the task.";
  findings.add("SCREENING_ABANDONED", `${cause} The fault is the service's.`);
  return makeSeal(task, findings, null, undefined);
}

function makeSeal(task: Task, findings: Findings, lock: EnvironmentLock | null, screened: Screened | undefined): Seal {
  const salt = randomBytes(32).toString("hex");
  return {
    format: 1,
    salt,
    files: fileDigests(task, salt),
    environment: lock,
    admitted: screened !== undefined,
    diagnostics: findings.list(),
    limits: screened?.limits ?? deriveLimits(task.settings.limits, { milliseconds: 0, peakMemoryMb: 0 }),
    tests: screened?.tests ?? { hidden: [], regression: [], inProcess: [] },
    delegations: screened?.delegations ?? {},
  };
}

function checkOverlay(task: Task, findings: Findings): void {
  const { isTest } = testLayout(task);
  for (const path of task.hidden.keys()) {
    if (path.endsWith(".py") && task.repo.has(path) && !isTest(path)) {
      findings.add("HIDDEN_REPLACES_CODE", "It would stand in for the code under test.", `hidden/${path}`);
    }
  }
}

function referenceOf(task: Task, findings: Findings): Tree | undefined {
  if (task.reference === undefined) {
    findings.add("TASK_UNPROVEN", "There is no reference, so nothing shows that the hidden tests can pass.");
    return undefined;
  }
  try {
    const { tree, setAside } = candidateOf(task, task.reference);
    for (const path of setAside) findings.add("REFERENCE_EDITS_TESTS", "The reference's edit is set aside.", path);
    return tree;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    findings.add("REFERENCE_DOES_NOT_APPLY", error.message, "reference.patch");
    return undefined;
  }
}
