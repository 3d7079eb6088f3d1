import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { PythonEnvironment } from "../../sandbox/environment/python-environment.js";
import { PINNED } from "../../sandbox/sandbox.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { installedMetadata } from "../../services/verdict/task/installed-metadata.js";
import { projectMetadata } from "../../services/verdict/task/project-metadata.js";
import type { Task } from "../../services/verdict/task/task.js";
import type { Tree } from "../../services/verdict/tree/tree.js";
import { writeTree } from "../../services/verdict/tree/write-tree.js";

export interface NativeRun {
  readonly passed: readonly string[];
  readonly milliseconds: number;
  /** Of each test, whatever its outcome. */
  readonly seconds: Readonly<Record<string, number>>;
}

const PLUGIN_FOLDER = fileURLToPath(new URL(".", import.meta.url));

/** Runs plain pytest on the host, with no sandbox, in a fresh copy of the project. */
export function runNatively(task: Task, environment: PythonEnvironment, files: readonly string[]): NativeRun {
  const scratch = mkdtempSync(join(tmpdir(), "fixbond-suite-"));
  const [repo, installed, passes] = [join(scratch, "repo"), join(scratch, "installed"), join(scratch, "passes.json")];
  const python = join(environment.folder, "bin/python");
  try {
    writeTree(task.repo, repo);
    writeTree(startedBy(python, installedMetadata(task.repo)), installed);
    const roots = projectMetadata(task.repo).importRoots.map((root) => join(repo, root));
    const env = {
      PATH: [join(installed, "bin"), join(environment.folder, "bin"), "/usr/bin", "/bin"].join(delimiter),
      PYTHONPATH: [...roots, installed, PLUGIN_FOLDER].join(delimiter),
      // Sandboxes share the environment's folder, so nothing may be written to it.
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONHASHSEED: String(PINNED.hashSeed),
      TZ: PINNED.timeZone,
      LANG: PINNED.locale,
      HOME: scratch,
      PASSES_FILE: passes,
    };
    const paths = files.length > 0 ? files : (task.settings.repoTests ?? []);
    const options = ["-q", "-plist_passes", "--continue-on-collection-errors", `--basetemp=${join(scratch, "tmp")}`];
    const started = performance.now();
    const run = spawnSync(python, ["-m", "pytest", ...options, ...paths], { cwd: repo, env, maxBuffer: 2 ** 28 });
    const milliseconds = performance.now() - started;
    const listed = existsSync(passes) && (JSON.parse(readFileSync(passes, "utf8")) as Omit<NativeRun, "milliseconds">);
    if (listed && listed.passed.length > 0) return { ...listed, milliseconds };
    const output = run.error?.message ?? `${run.stdout.toString()}${run.stderr.toString()}`.slice(-2000);
    const hint = "Name its `requirements` or `repo_tests` in a task.yaml in its folder.";
    throw new Refusal("SUITE_DOES_NOT_RUN", `No test passes with plain pytest.\n${output}`, { hint });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Console scripts name the interpreter by its place in a sandbox. */
function startedBy(python: string, installed: Tree): Tree {
  return new Map(
    [...installed].map(([path, entry]) => {
      const text = entry.content.toString().replace(/^#!.*/, () => `#!${python}`);
      return [path, { ...entry, content: Buffer.from(text) }];
    }),
  );
}
