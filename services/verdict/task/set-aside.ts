import { isDeepStrictEqual } from "node:util";
import { changedPaths } from "../tree/changed-paths.js";
import { checkTree } from "../tree/check-tree.js";
import { foldersAbove, foldersOf, nameOf } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import { projectMetadata } from "./project-metadata.js";
import { PYTEST_FILES, pytestSection, SHARED_FILES } from "./pytest-settings.js";
import { importedFiles } from "./python-imports.js";
import type { Task } from "./task.js";
import { type TestLayout, testLayout } from "./test-layout.js";
import { isConftest } from "./test-names.js";

/** Undoes what a patch did to the tests and to pytest's own settings files, and lists those paths. */
export function setAsideTests(
  task: Pick<Task, "repo" | "settings">,
  patched: Tree,
): { tree: Tree; setAside: readonly string[] } {
  const { repo } = task;
  const layout = testLayout(task);
  const changed = changedPaths(repo, patched);
  const needed = neededByTheFix(repo, patched, changed, layout);
  const undone = changed.filter(
    (path) => PYTEST_FILES.includes(nameOf(path)) || (layout.isTest(path) && !needed.has(path)),
  );

  // A file that the patch put where a test's folder was, or the other way round, has to make room.
  const restored = new Set(undone.filter((path) => repo.has(path)));
  const restoredFolders = foldersOf(restored);
  const inTheWay = changed.filter(
    (path) => restoredFolders.has(path) || foldersAbove(path).some((folder) => restored.has(folder)),
  );

  const tree = new Map(patched);
  for (const path of [...undone, ...inTheWay]) {
    const original = repo.get(path);
    if (original) tree.set(path, original);
    else tree.delete(path);
  }
  checkTree(tree, "the patched repo");

  // These files also describe the package, so they stay as patched. The judge reads the task's own.
  const overruled = changed.filter(
    (path) =>
      SHARED_FILES.includes(nameOf(path)) &&
      !isDeepStrictEqual(pytestSection(repo, path), pytestSection(patched, path)),
  );
  return { tree, setAside: [...new Set([...undone, ...inTheWay, ...overruled])].sort() };
}

/** New modules that only have a test's name: the code under test imports them, directly or through one another. */
function neededByTheFix(repo: Tree, patched: Tree, changed: readonly string[], layout: TestLayout): Set<string> {
  const mayBeCode = (path: string): boolean =>
    path.endsWith(".py") && !repo.has(path) && !isConftest(path) && !layout.inTestFolder(path);
  const doubtful = new Set(changed.filter((path) => layout.isTest(path) && mayBeCode(path)));
  const needed = new Set<string>();
  if (doubtful.size === 0) return needed;

  const { importRoots } = projectMetadata(patched);
  const importers = [...patched.keys()].filter((path) => path.endsWith(".py") && !layout.isTest(path));
  for (const importer of importers) {
    for (const path of importedFiles(patched, importRoots, importer)) {
      if (!doubtful.delete(path)) continue;
      needed.add(path);
      importers.push(path);
    }
  }
  return needed;
}
