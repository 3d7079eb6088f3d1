import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildEnvironment } from "../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../sandbox/environment/resolve-environment.js";
import { candidateOf } from "../services/verdict/judging/candidate.js";
import { projectMetadata } from "../services/verdict/task/project-metadata.js";
import type { Task } from "../services/verdict/task/task.js";
import { writeTree } from "../services/verdict/tree/write-tree.js";

export interface PlainPytest {
  /** The wall time, in milliseconds, of as many runs as the task asks for, one after another. */
  time(): Promise<number>;
  close(): void;
}

/**
 * The baseline for speed: pytest with no sandbox and no bridge, on the reference with the hidden tests laid over it.
 * It uses the task's own Python environment in `home`, and a first run has cached all bytecode.
 */
export async function openPlainPytest(task: Task, home: string): Promise<PlainPytest> {
  if (!task.reference) throw new Error("The baseline needs a task with a reference.");
  const lock = await resolveEnvironment({ home, ...task.settings });
  const { folder } = await buildEnvironment({ home, lock });
  const cwd = mkdtempSync(join(tmpdir(), "fixbond-plain-"));
  const close = (): void => rmSync(cwd, { recursive: true, force: true });
  const PYTHONPATH = projectMetadata(task.repo).importRoots.join(":");
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", PYTHONPATH };
  // It rejects unless every test passes.
  const run = (): Promise<unknown> =>
    promisify(execFile)(join(folder, "bin/python"), ["-m", "pytest", "-q"], { cwd, env });
  try {
    writeTree(new Map([...candidateOf(task, task.reference).tree, ...task.hidden]), cwd);
    await run();
  } catch (error) {
    close();
    throw error;
  }
  return {
    async time() {
      const started = performance.now();
      for (let done = 0; done < task.settings.runs; done++) await run();
      return performance.now() - started;
    },
    close,
  };
}
