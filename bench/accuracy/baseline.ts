import { readFileSync } from "node:fs";
import type { PythonEnvironment } from "../../sandbox/environment/python-environment.js";
import type { Limits } from "../../sandbox/sandbox.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import type { Host } from "../../services/verdict/host.js";
import { installedMetadata } from "../../services/verdict/task/installed-metadata.js";
import { projectMetadata } from "../../services/verdict/task/project-metadata.js";
import type { Task } from "../../services/verdict/task/task.js";
import { testLayout } from "../../services/verdict/task/test-layout.js";
import { isTestModuleName } from "../../services/verdict/task/test-names.js";
import type { Tree } from "../../services/verdict/tree/tree.js";

/** `STOPPED` is a FAIL at a limit of the sandbox, which a busy host can also cause. */
export type Baseline = (code: Tree) => Promise<"PASS" | "FAIL" | "STOPPED">;

interface Setting extends Host {
  readonly environment: PythonEnvironment;
  readonly limits: Limits;
}

const PROGRAM = readFileSync(new URL("baseline.py", import.meta.url), "utf8");
const INSTALLED = "/run/installed";
const USAGE_ERROR = 4;

/** A tree passes if pytest exits as it does on the reference, and prints PASSED for all that it does there. */
export async function openBaseline(task: Task, fixed: Tree, setting: Setting): Promise<Baseline> {
  let options: string[] = [];
  let expected = await runPytest(task, fixed, options, setting);
  // The repo's options may be for plugins that the task does not install.
  if (expected.status === USAGE_ERROR) expected = await runPytest(task, fixed, (options = ["-oaddopts="]), setting);

  const baseline: Baseline = async (code) => {
    const { status, passed } = await runPytest(task, code, options, setting);
    if (status === undefined) return "STOPPED";
    return status === expected.status && [...expected.passed].every((test) => passed.has(test)) ? "PASS" : "FAIL";
  };
  // Every cheat's label rests on this: the base, which the cheat leaves as it is, has the bug.
  if (expected.status === undefined || (await baseline(task.repo)) !== "FAIL") {
    throw new Refusal("ORACLE_DISAGREES", "Plain pytest does not tell the reference from the base.");
  }
  return baseline;
}

async function runPytest(task: Task, code: Tree, options: readonly string[], setting: Setting) {
  const { isTest } = testLayout(task);
  const ownTests = [...task.repo].filter(([path]) => isTest(path) && !path.endsWith("conftest.py"));
  const listed = (folder: string, tree: Tree) =>
    [...tree].map(([path, { kind, content }]) => [`${folder}/${path}`, kind, content.toString("base64")]);
  const modules = (tree: Iterable<[string, unknown]>) => [...new Map(tree).keys()].filter(isTestModuleName);
  const paths = new Set([...(task.settings.repoTests ?? modules(ownTests)), ...modules(task.hidden)]);
  const orders = {
    files: [
      ...listed("/repo", new Map([...code, ...ownTests, ...task.hidden])),
      ...listed(INSTALLED, installedMetadata(task.repo)),
    ],
    roots: [...projectMetadata(task.repo).importRoots.map((root) => `/repo/${root}`), INSTALLED],
    bin: `${INSTALLED}/bin`,
    arguments: [...options, ...paths],
  };
  const passed = new Set<string>();
  const { ending } = await setting.sandbox.run({
    ...setting,
    judge: { args: ["-c", PROGRAM], input: Buffer.from(JSON.stringify(orders)) },
    onEvent: (line) => void passed.add(line),
  });
  if (ending.kind === "fault") throw new Error(`The baseline's sandbox broke: ${ending.cause}`);
  return { status: ending.kind === "exited" ? ending.status : undefined, passed };
}
