import { buildEnvironment } from "../../../sandbox/environment/build-environment.js";
import { HostError } from "../../../sandbox/host-error.js";
import type { Host } from "../host.js";
import { type Failure, failuresOf } from "../judging/failures.js";
import { runTrial, type Trial } from "../judging/run-trial.js";
import { pytestRunner } from "../runner/pytest-runner.js";
import { resultOf } from "../runner/result-of.js";
import { type OnTest, sideBySide } from "../runner/side-by-side.js";
import { stretched } from "../runner/stretched.js";
import type { Mode, SessionResult, TestRunner } from "../runner/test-runner.js";
import { Findings } from "../screening/findings.js";
import { firstLimits } from "../screening/limits.js";
import { type FirstLook, sortTests } from "../screening/sort-tests.js";
import { SandboxFault, survey } from "../screening/survey.js";
import type { Tree } from "../tree/tree.js";
import type { Download } from "./download.js";
import type { Task } from "./task.js";

/** How the repo's own tests fare with a patch, against how they fare without it. */
export interface Tried {
  /** How many pass on the base, and so are expected to pass with the patch. */
  readonly expected: number;
  readonly passed: number;
  /** These fail with the patch, or pass in a way that the judge would not trust. */
  readonly broken: readonly Failure[];
  /** These fail on the base. The judge does not hold them against a patch, unless they are hidden tests too. */
  readonly fixed: readonly string[];
  readonly stillFailing: readonly string[];
  /** These passed on the base once and failed on it once. */
  readonly unsteady: readonly string[];
}

/** A download as a task without secrets. */
export function publicTask({ settings, bugReport, repo }: Download): Task {
  return { settings, bugReport, repo, settingsFile: Buffer.alloc(0), hidden: new Map() };
}

/**
 * Runs the repo's own tests on `code` as the judge would. They are chosen here, as screening chooses them, because
 * the sealed list would tell which tests the hidden files change.
 */
export async function tryCandidate(download: Download, code: Tree, host: Host): Promise<Tried> {
  const task = publicTask(download);
  const onProgress = (text: string): void => host.progress.step(text);
  const environment = await buildEnvironment({ ...host, lock: download.environment, onProgress });
  try {
    const runner = pytestRunner(task, { ...host, sandbox: stretched(host.sandbox), environment });
    return await compare(runner, download, code, host);
  } catch (error) {
    if (!(error instanceof SandboxFault)) throw error;
    throw new HostError("SANDBOX_FAULT", `The sandbox broke: ${error.message}`, "Run `fixbond doctor`, and try again.");
  }
}

async function compare(runner: TestRunner, download: Download, code: Tree, { progress }: Host): Promise<Tried> {
  const { repo, limits } = download;
  progress.step("Running the public tests on the base");
  const look = (mode: Mode) => (onTest: OnTest) =>
    survey(runner, { code: repo, mode, limits: firstLimits(limits), onTest });
  const looks = [look({ kind: "recording", stopChattyTests: true }), look({ kind: "in-process" })];
  const [bridged, alone] = (await sideBySide(looks, progress)) as [SessionResult, SessionResult];
  const tests = { ...sortTests(publicTask(download), { bridged, alone }, new Findings()), hidden: [] };
  const expected = [...tests.regression, ...tests.inProcess];

  const failuresOn = async (tree: Tree, step: string): Promise<Failure[]> => {
    progress.step(step);
    const plan = { code: tree, tests, limits, delegations: bridged.delegations };
    const runs = await sideBySide<Trial>([(onTest) => runTrial(runner, plan, onTest)], progress);
    const fault = runs.find(({ evidence }) => evidence.ending === "sandbox_fault");
    if (fault) throw new SandboxFault(fault.message);
    return failuresOf({ tests }, { runs });
  };
  const failures = expected.length > 0 ? await failuresOn(code, "Running them on the patch") : [];
  const control = failures.length > 0 ? await failuresOn(repo, "Running the control") : [];
  if (control.some(({ test }) => test === null)) {
    const message = "The public tests do not get to their end on the base either, so the patch cannot be compared.";
    throw new HostError("CONTROL_FAILED", message, "Try again when this machine is less busy.");
  }
  const excused = new Set(control.map(({ test }) => test));

  const failing = failingOnBase({ bridged, alone }, new Set(expected));
  const retried =
    failing.length > 0
      ? await survey(runner, { code, mode: { kind: "in-process" }, only: failing, limits })
      : undefined;
  const passes = (id: string): boolean => retried !== undefined && resultOf(retried, id).outcome === "passed";
  const failed = failures.flatMap(({ test }) => test ?? []);
  return {
    expected: expected.length,
    passed: expected.length - failed.length,
    broken: failures.filter(({ test }) => !excused.has(test)),
    fixed: failing.filter(passes),
    stillFailing: failing.filter((id) => !passes(id)),
    unsteady: failed.filter((test) => excused.has(test)),
  };
}

function failingOnBase({ alone }: FirstLook, expected: ReadonlySet<string>): string[] {
  const results = [...alone.tests.values(), ...alone.unloaded.values()];
  return results.filter(({ id, outcome }) => outcome === "failed" && !expected.has(id)).map(({ id }) => id);
}
