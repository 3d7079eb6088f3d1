import { folderOf, foldersAbove, foldersOf, isInside, nameOf, treePath } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import { matchesGlob } from "./matches-glob.js";
import { textOf } from "./project-files.js";
import { projectMetadata } from "./project-metadata.js";
import { pytestOption } from "./pytest-settings.js";
import { importedFiles } from "./python-imports.js";
import { normalName } from "./requirement.js";
import type { Task } from "./task.js";
import { holdsTests, isConftest, isTestFolderName, isTestLikeFolderName, isTestModuleName } from "./test-names.js";

export interface TestLayout {
  /** Whether a path, in the repo or not, belongs to the tests rather than to the code under test. */
  readonly isTest: (path: string) => boolean;
  /** Whether a path lies in one of the test folders that the repo has. */
  readonly inTestFolder: (path: string) => boolean;
}

/** Whether a path belongs to the tests, going by names alone. */
export function isTestByName(path: string): boolean {
  return isConftest(path) || isTestModuleName(path) || foldersAbove(path).some(isTestFolderName);
}

/** Tells the tests from the code under test. Agents see the result, so it never looks at hidden/. */
export function testLayout({ repo, settings }: Pick<Task, "repo" | "settings">): TestLayout {
  return repoLayout(repo, settings.repoTests);
}

/** The same, for a repo that is not part of a task yet. */
export function repoLayout(repo: Tree, repoTests: readonly string[] = []): TestLayout {
  const survey = surveyRepo(repo, repoTests);
  const folders = foldersOf(repo.keys());
  const testFolders = new Set([...folders].filter((folder) => isTestFolder(folder, survey)));
  const inTestFolder = (path: string): boolean => foldersAbove(path).some((folder) => testFolders.has(folder));
  return {
    inTestFolder,
    isTest: (path) =>
      isConftest(path) ||
      inTestFolder(path) ||
      survey.isTestModule(path) ||
      foldersAbove(path).some((folder) => isTestFolderName(folder) && !folders.has(folder)),
  };
}

type Survey = ReturnType<typeof surveyRepo>;

function surveyRepo(repo: Tree, repoTests: readonly string[]) {
  const { name, importRoots } = projectMetadata(repo);
  const modules = [...repo.keys()].filter((path) => path.endsWith(".py"));
  const declared = [...repoTests, ...pytestOption(repo, "testpaths")].flatMap((typed) => treePath(typed) || []);
  const isDeclared = (path: string): boolean => declared.some((pattern) => matchesGlob(path, pattern));
  // A pattern such as *.py has pytest look everywhere. It does not say that everything is a test.
  const patterns = pytestOption(repo, "python_files").filter(
    (pattern) => !["module.py", "__init__.py"].some((ordinary) => matchesGlob(ordinary, pattern)),
  );
  const hasTestName = (path: string): boolean =>
    isTestModuleName(path) ||
    (path.endsWith(".py") &&
      patterns.some((pattern) =>
        pattern.includes("/") ? matchesGlob(`/${path}`, `*/${pattern}`) : matchesGlob(nameOf(path), pattern),
      ));

  const imports = (path: string): string[] => importedFiles(repo, importRoots, path);
  let sourceImports: (readonly [from: string, to: string])[] | undefined;
  /** Whether code that is plainly not a test imports this module, or into this folder from outside. */
  const isImported = (target: string): boolean => {
    sourceImports ??= modules
      .filter((path) => !isTestByName(path) && !hasTestName(path))
      .flatMap((from) => imports(from).map((to) => [from, to] as const));
    return sourceImports.some(([from, to]) => to === target || (isInside(to, target) && !isInside(from, target)));
  };

  const definesTests = (path: string): boolean => holdsTests(textOf(repo, path));
  const isTestModule = (path: string): boolean =>
    hasTestName(path)
      ? !repo.has(path) || definesTests(path) || !isImported(path)
      : path.endsWith(".py") && isDeclared(path) && definesTests(path);
  const isProject = (folder: string): boolean => name !== undefined && normalName(nameOf(folder)) === normalName(name);
  const isCode = (path: string): boolean => nameOf(path) !== "__init__.py" || textOf(repo, path).trim() !== "";
  return { modules, isDeclared, isTestModule, definesTests, imports, isImported, isProject, isCode };
}

function isTestFolder(folder: string, survey: Survey): boolean {
  const isTopLevel = folderOf(folder) === "";
  const isNamed = isTestFolderName(folder);
  if (isNamed && isTopLevel) return true;
  const isAlike = isTestLikeFolderName(folder) && !survey.isProject(folder);
  if (!isNamed && !isAlike && !survey.isDeclared(folder)) return false;

  const modules = survey.modules.filter((path) => isInside(path, folder));
  // A shipped pkg/testing/ may have tests of its own in pkg/testing/tests/. They do not make it a test folder.
  const isOwn = (path: string): boolean => !foldersAbove(path.slice(folder.length + 1)).some(isTestFolderName);
  const tests = modules.filter((path) => (isOwn(path) || (isAlike && isTopLevel)) && survey.isTestModule(path));
  const hasTests = tests.some(survey.definesTests);
  if (isNamed) {
    if (hasTests || modules.length === 0 || survey.isDeclared(folder)) return true;
    return nameOf(folder).toLowerCase() === "tests" && !survey.isImported(folder);
  }
  if (isAlike) return (hasTests || survey.isDeclared(folder)) && (isTopLevel || !survey.isImported(folder));
  return hasTests && holdsOnlySupport(folder, modules, tests, survey);
}

/** Whether the other modules of a folder that is declared to hold tests serve them, and are not what they test. */
function holdsOnlySupport(folder: string, modules: string[], tests: string[], survey: Survey): boolean {
  const others = modules.filter((path) => !survey.isTestModule(path) && !isConftest(path) && survey.isCode(path));
  if (survey.isProject(folder) || survey.isImported(folder)) return false;
  if (others.length === 0) return true;
  const subjects = new Set(tests.map((path) => nameOf(path).replace(/^test_|_test(?=\.py$)/, "")));
  if (others.some((path) => subjects.has(nameOf(path)) || nameOf(path) === "__init__.py")) return false;
  return tests.flatMap(survey.imports).some((path) => !isInside(path, folder) && !isTestByName(path));
}
