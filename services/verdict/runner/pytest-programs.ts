import type { Program } from "../../../sandbox/sandbox.js";
import { installedMetadata } from "../task/installed-metadata.js";
import { projectMetadata } from "../task/project-metadata.js";
import { SHARED_FILES } from "../task/pytest-settings.js";
import type { Task } from "../task/task.js";
import { testLayout } from "../task/test-layout.js";
import { isTestModuleName } from "../task/test-names.js";
import { changedPaths } from "../tree/changed-paths.js";
import { isInside } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import { bridgeProgram } from "./bridge-program.js";
import { fileOf, type Session } from "./test-runner.js";

/** How many messages a repo test may send across the bridge before it is run in one process instead. */
export const CHATTY_MESSAGES = 10_000;

export interface Programs {
  readonly judge: Program;
  readonly subject?: Program;
}

/** Another program of the bridge, for a session in one process. It gets the runner's orders and trees, and these. */
export interface OtherRunner {
  readonly name: string;
  readonly orders?: object;
  readonly trees?: Readonly<Record<string, Tree>>;
}

/** Returns what decides which files and orders each sandbox of a session gets. */
export function pytestPrograms(task: Task): (session: Session, other?: OtherRunner) => Programs {
  const { repo, hidden, settings } = task;
  const { isTest } = testLayout(task);
  const ownTests = [...repo.keys()].filter((path) => isPython(path) && isTest(path));
  const hiddenTests = [...hidden.keys()].filter(isPython);
  const inputs = [...hidden].filter(([path]) =>
    settings.inputs.some((input) => input === path || isInside(path, input)),
  );
  const { importRoots } = projectMetadata(repo);

  return ({ code, mode, only, variation, stopAtFailure = false }, other = { name: "runner" }) => {
    const seeded = (one: Program): Program => (variation ? { ...one, hashSeed: variation.hashSeed } : one);
    const seesHidden = mode.kind !== "in-process";
    const orders = {
      importRoots,
      testFiles: seesHidden ? [...ownTests, ...hiddenTests] : ownTests,
      paths: only ? [...new Set(only.map(fileOf))] : (settings.repoTests ?? null),
      extraPaths: seesHidden && !only ? hiddenTests.filter(isTestModuleName) : [],
      only: only ?? null,
      stopAtFailure,
      // An exclusion names a hidden test, and a list of tests has them left out already.
      exclude: only && !seesHidden ? [] : settings.exclude,
      ...(variation?.shuffled && { shuffle: variation.hashSeed }),
    };
    const installed = installedMetadata(code);
    const codeRoots = [...new Set([...importRoots, ...projectMetadata(code).importRoots])];

    if (mode.kind === "in-process" || mode.kind === "diagnosing") {
      const tree = new Map([...withSettingsOf(repo, code), ...(seesHidden ? hidden : [])]);
      const all = { ...orders, importRoots: codeRoots, ...other.orders };
      return { judge: seeded(bridgeProgram(other.name, all, { repo: tree, installed, ...other.trees })) };
    }
    const judgeOrders = {
      ...orders,
      delegations: mode.kind === "judging" ? mode.delegations : null,
      allowance: mode.kind === "recording" && mode.stopChattyTests ? CHATTY_MESSAGES : null,
      patchedFiles: changedPaths(repo, code).filter((path) => !hidden.has(path)),
      proven: task.reference !== undefined,
    };
    return {
      judge: seeded(bridgeProgram("judge", judgeOrders, { repo, hidden, installed: installedMetadata(repo) })),
      subject: seeded(
        bridgeProgram("subject", { importRoots: codeRoots }, { repo: new Map([...code, ...inputs]), installed }),
      ),
    };
  };
}

function isPython(path: string): boolean {
  return path.endsWith(".py");
}

/** pytest's settings come from the task, also in the files that they share with the package's. */
function withSettingsOf(repo: Tree, code: Tree): Tree {
  const tree = new Map(code);
  for (const path of SHARED_FILES) {
    const original = repo.get(path);
    if (original) tree.set(path, original);
    else tree.delete(path);
  }
  return tree;
}
