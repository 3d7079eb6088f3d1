import { changedPaths } from "../../tree/changed-paths.js";
import { folderOf, foldersAbove, joinPath, nameOf } from "../../tree/paths.js";
import type { Entry, Tree } from "../../tree/tree.js";
import { textOf } from "../project-files.js";
import { PYTEST_FILES } from "../pytest-settings.js";
import { repoLayout } from "../test-layout.js";
import { holdsTests, isConftest } from "../test-names.js";

export interface Split {
  readonly repo: Tree;
  /** `repo` with the commit's changes to everything but the tests. */
  readonly fixed: Tree;
  readonly hidden: Tree;
  /** Test modules that the commit deleted or renamed. */
  readonly retired: readonly string[];
}

const DATA_FOLDER = /^(test[-_]?(data|files)|_*snapshots?_*|fixtures|cassettes|golden)$/;

/** Divides a commit into the hidden tests and the fix. */
export function splitCommit(before: Tree, after: Tree): Split {
  const [oldLayout, newLayout] = [repoLayout(before), repoLayout(after)];
  const source = [...after.keys()].filter((path) => path.endsWith(".py") && !newLayout.isTest(path));
  const isTestData = (path: string): boolean => {
    const folder = foldersAbove(path)
      .map(nameOf)
      .find((name) => DATA_FOLDER.test(name));
    return !!folder && !path.endsWith(".py") && !source.some((module) => textOf(after, module).includes(folder));
  };
  const isTest = (path: string): boolean =>
    (before.has(path) ? oldLayout : newLayout).isTest(path) || PYTEST_FILES.includes(nameOf(path)) || isTestData(path);

  const [repo, fixed, hidden] = [new Map(before), new Map(before), new Map<string, Entry>()];
  const gone: string[] = [];
  for (const path of changedPaths(before, after)) {
    const entry = after.get(path);
    if (entry) (isTest(path) ? hidden : fixed).set(path, entry);
    else if (isTest(path)) gone.push(path);
    else fixed.delete(path);
  }

  // A deleted test stays in repo/, so that a candidate may delete it too, unless it cannot lie beside the new ones.
  const isLoose = (tree: Tree, path: string): boolean => !tree.has(joinPath(folderOf(path), "__init__.py"));
  const looseNames = new Set([...hidden.keys()].filter((path) => isLoose(after, path)).map(nameOf));
  const hiddenFolders = new Set([...hidden.keys()].flatMap(foldersAbove));
  const retired: string[] = [];
  for (const path of gone) {
    const isModule = path.endsWith(".py") && holdsTests(textOf(before, path));
    const isInTheWay = hiddenFolders.has(path) || foldersAbove(path).some((folder) => hidden.has(folder));
    // pytest cannot import two modules of one name from outside any package.
    if (isInTheWay || (isModule && isLoose(before, path) && looseNames.has(nameOf(path)))) {
      repo.delete(path);
      fixed.delete(path);
    } else if (isConftest(path)) hidden.set(path, { kind: "file", content: Buffer.alloc(0) });
    else if (isModule) retired.push(path);
  }
  return { repo, fixed, hidden, retired };
}
