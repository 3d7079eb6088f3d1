import { stringify } from "yaml";
import { z } from "zod";
import type { EnvironmentLock } from "../../../sandbox/environment/python-environment.js";
import type { Limits } from "../../../sandbox/sandbox.js";
import { foldersOf } from "../tree/paths.js";
import { fileAt, under } from "../tree/subtree.js";
import { type Tree, treeDigest } from "../tree/tree.js";
import type { Task, TaskSettings } from "./task.js";

/** An untouched copy of repo/, from which the agent's edits are told. */
export const BASE_FOLDER = ".base";
export const JOB_FILE = "job.json";

const digest = z.hex().length(64);

export const jobFileSchema = z.object({
  format: z.literal(1),
  job: digest,
  task: digest,
  baseTree: digest,
  limits: z.object({ seconds: z.int().positive(), memoryMb: z.int().positive() }),
  environment: z.object({
    python: z.string(),
    packages: z.array(z.object({ requirement: z.string(), hashes: z.array(z.string()) })),
  }),
});

/** What an agent may see of a job. */
export interface Download extends Pick<Task, "settings" | "bugReport" | "repo"> {
  readonly job: string;
  /** The task's digest. */
  readonly task: string;
  readonly limits: Limits;
  readonly environment: EnvironmentLock;
}

export function downloadFiles({ job, task, limits, environment, settings, bugReport, repo }: Download): Tree {
  const jobFile = { format: 1, job, task, baseTree: treeDigest(repo), limits, environment };
  return new Map([
    fileAt(JOB_FILE, `${JSON.stringify(jobFile, null, 2)}\n`),
    fileAt("task.yaml", publicSettings(settings, repo)),
    fileAt("bug.md", bugReport),
    ...under("repo", repo),
    ...under(BASE_FOLDER, repo),
  ]);
}

/** Written afresh from a list of what may be shown, so that no comment and no later setting comes along. */
function publicSettings({ title, python, requirements, repoTests, runs }: TaskSettings, repo: Tree): string {
  const folders = foldersOf(repo.keys());
  // `repo_tests` may name what only hidden/ has.
  const own = repoTests?.filter((path) => path === "." || repo.has(path) || folders.has(path));
  return stringify({ title, python, requirements, repo_tests: own, runs }, { lineWidth: 0 });
}
