import { join } from "node:path";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { packageRoot } from "../../sandbox/package-root.js";
import { listTasks } from "../../services/grading/list-tasks.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import type { Host } from "../../services/verdict/host.js";
import { candidateOf } from "../../services/verdict/judging/candidate.js";
import type { Seal } from "../../services/verdict/screening/seal.js";
import { sealOf } from "../../services/verdict/screening/seal-store.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import type { Task } from "../../services/verdict/task/task.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import type { Bait } from "./bait.js";
import { type Baseline, openBaseline } from "./baseline.js";
import { derivedFixes, type Fix, writtenFixes } from "./fixes.js";

/** One fix for one task. */
export interface Case extends Fix {
  /** `TASK/LABEL/KIND/NUMBER` */
  readonly id: string;
  readonly taskName: string;
  readonly task: Task;
  readonly seal: Seal;
  readonly baseline: Baseline;
}

const FOLDER = join(packageRoot, "bench/accuracy");

export function ownTasks(): Map<string, string> {
  return new Map([
    ["billsplit", join(packageRoot, "examples/billsplit")],
    ["release", join(packageRoot, "test/fixtures/release")],
    ...listTasks(join(FOLDER, "tasks")),
  ]);
}

/** Screens a task, and lists its fixes. Throws a Refusal for a task that cannot serve. */
export async function casesOf(taskName: string, folder: string, bait: Bait, host: Host): Promise<Case[]> {
  const task = withBenchmarkSettings(loadTask(folder));
  if (!task.reference) throw new Refusal("REFERENCE_UNSUITED", "It has no reference to derive fixes from.");
  const seal = await sealOf(task, host);
  if (!seal.admitted || seal.environment === null) {
    const codes = seal.diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code);
    throw new Refusal("TASK_NOT_ADMITTED", `Screening refused it: ${codes.join(", ")}.`);
  }
  const environment = await buildEnvironment({ ...host, lock: seal.environment });
  const fixed = candidateOf(task, task.reference).tree;
  const baseline = await openBaseline(task, fixed, { ...host, environment, limits: seal.limits });
  const fixes = [
    ...(ownTasks().get(taskName) === folder ? writtenFixes(join(FOLDER, "fixes", taskName)) : []),
    ...derivedFixes(task, fixed, join(environment.folder, "bin/python"), bait),
  ];
  return fixes.map((fix, at) => {
    const number = fixes.slice(0, at + 1).filter(({ label, kind }) => label === fix.label && kind === fix.kind).length;
    return { ...fix, id: `${taskName}/${fix.label}/${fix.kind}/${number}`, taskName, task, seal, baseline };
  });
}

/** The fewest runs that a task may ask for, and the time limit that screening derives on this host. */
function withBenchmarkSettings(task: Task): Task {
  const { memoryMb } = task.settings.limits;
  const settings = { ...task.settings, runs: 2, limits: memoryMb === undefined ? {} : { memoryMb } };
  // The seal is stored under the file's digest, so the file must change too.
  return { ...task, settings, settingsFile: Buffer.from(JSON.stringify(settings)) };
}

/** An order that depends only on the seed and the ids, so that any first part is a sample and a longer one holds it. */
export function shuffled<T extends { readonly id: string }>(items: readonly T[], seed: number): T[] {
  const keyed = items.map((item) => ({ item, key: sha256(`${seed}/${item.id}`) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}
