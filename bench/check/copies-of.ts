import type { Task } from "../../services/verdict/task/task.js";
import type { Tree } from "../../services/verdict/tree/tree.js";

/** A task with many renamed copies of one's package, tests and bug. Its limits are left to screening. */
export function copiesOf(task: Task, packageName: string, copies: number): Omit<Task, "settings"> {
  const suffixes = Array.from({ length: copies }, (_, copy) => `_${copy}`);
  const renamed = (text: Uint8Array | string, suffix: string): Buffer =>
    Buffer.from(
      Buffer.from(text)
        .toString()
        .replaceAll(packageName, packageName + suffix),
    );
  const pathOf = (path: string, suffix: string): string =>
    path.includes(packageName) ? renamed(path, suffix).toString() : path.replace(/\.py$/, `${suffix}.py`);
  const multiply = (tree: Tree): Tree =>
    new Map(
      suffixes.flatMap((suffix) =>
        [...tree].map(([path, entry]) => [pathOf(path, suffix), { ...entry, content: renamed(entry.content, suffix) }]),
      ),
    );
  return {
    ...task,
    settingsFile: Buffer.from(`title: ${task.settings.title}\n`),
    repo: multiply(task.repo),
    hidden: multiply(task.hidden),
    reference: Buffer.concat(suffixes.map((suffix) => renamed(task.reference ?? "", suffix))),
  };
}
