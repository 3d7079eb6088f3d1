import { nameOf } from "../tree/paths.js";

/** Whether a file's name alone makes it a test module. */
export function isTestModuleName(path: string): boolean {
  return /^(test_.*|.*_test|tests)\.py$/s.test(nameOf(path));
}

export function isConftest(path: string): boolean {
  return nameOf(path) === "conftest.py";
}

export function isTestFolderName(folder: string): boolean {
  return /^tests?$/i.test(nameOf(folder));
}

/** Names such as `testing` and `unit_tests`, which shipped packages have too. */
export function isTestLikeFolderName(folder: string): boolean {
  return /^(testing|test_?suite|test_?cases|(unit|func|self)tests?|tests?[_-].+|.+[_-]tests?|_+tests?_*)$/i.test(
    nameOf(folder),
  );
}

/** Whether source defines tests and checks something, unlike a library whose functions are merely named `test_...`. */
export function holdsTests(source: string): boolean {
  const defines = /^[ \t]*((async )?def test|class Test|class \w+\([^()\n]*Test)/m.test(source);
  return defines && /assert|pytest|unittest|TestCase/.test(source);
}
