import { join } from "node:path";
import { inject } from "vitest";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { openSandbox } from "../../sandbox/open-sandbox.js";
import { packageRoot } from "../../sandbox/package-root.js";
import type { Host } from "../../services/verdict/host.js";
import { pytestRunner } from "../../services/verdict/runner/pytest-runner.js";
import type { TestRunner } from "../../services/verdict/runner/test-runner.js";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import type { Task, TaskSettings } from "../../services/verdict/task/task.js";
import type { Tree } from "../../services/verdict/tree/tree.js";

export const BILLSPLIT = join(packageRoot, "examples/billsplit");
export const LIMITS = { seconds: 200, memoryMb: 1024 };

export function fixture(...parts: string[]): string {
  return join(packageRoot, "test/fixtures", ...parts);
}

export async function openHost(): Promise<Host> {
  const home = inject("home");
  const progress = { step: () => undefined, count: () => undefined };
  return { home, sandbox: await openSandbox("bubblewrap", home), progress };
}

export async function runnerFor(task: Task): Promise<TestRunner> {
  const host = await openHost();
  const lock = await resolveEnvironment({ ...host, ...task.settings });
  return pytestRunner(task, { ...host, environment: await buildEnvironment({ ...host, lock }) });
}

export type Files = Record<string, string | Buffer>;

export function withFiles(tree: Tree, files: Files): Tree {
  const added = Object.entries(files).map(
    ([path, text]) => [path, { kind: "file", content: Buffer.from(text) }] as const,
  );
  return new Map([...tree, ...added]);
}

export function textOf(tree: Tree, path: string): string {
  return tree.get(path)!.content.toString();
}

/** A task in memory. `fixed` holds the files that the reference writes. */
export function taskOf(parts: { repo: Files; hidden: Files; fixed?: Files; settings?: Partial<TaskSettings> }): Task {
  const repo = withFiles(new Map(), parts.repo);
  const settings = { ...loadTask(BILLSPLIT).settings, runs: 2, limits: {}, ...parts.settings };
  return {
    settings,
    settingsFile: Buffer.from(JSON.stringify(settings)),
    bugReport: Buffer.from("It is wrong."),
    repo,
    hidden: withFiles(new Map(), parts.hidden),
    ...(parts.fixed ? { reference: makePatch(repo, withFiles(repo, parts.fixed)) } : {}),
  };
}
