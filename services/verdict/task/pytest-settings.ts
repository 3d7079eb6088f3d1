import type { Tree } from "../tree/tree.js";
import { entriesOf, iniOf, stringsOf, tomlOf, valueAt } from "./project-files.js";

/** Files that hold nothing but pytest's settings. */
export const PYTEST_FILES: readonly string[] = ["pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"];
/** Files in which pytest has one section among others. */
export const SHARED_FILES: readonly string[] = ["pyproject.toml", "tox.ini", "setup.cfg"];

/** pytest's options in one settings file, or undefined if it has no section for them. */
export function pytestSection(tree: Tree, path: string): ReadonlyMap<string, unknown> | undefined {
  if (!path.endsWith(".toml")) return iniOf(tree, path).get(path.endsWith(".cfg") ? "tool:pytest" : "pytest");
  const toml = tomlOf(tree, path);
  const table = path.endsWith("pyproject.toml")
    ? (valueAt(toml, "tool.pytest.ini_options") ?? valueAt(toml, "tool.pytest"))
    : valueAt(toml, "pytest");
  return table === undefined ? undefined : new Map(entriesOf(table));
}

/** The options in the settings file that pytest would choose at the repo's root. */
export function pytestOptions(tree: Tree): ReadonlyMap<string, unknown> {
  const chosen =
    PYTEST_FILES.find((path) => tree.has(path)) ?? SHARED_FILES.find((path) => pytestSection(tree, path) !== undefined);
  return (chosen === undefined ? undefined : pytestSection(tree, chosen)) ?? new Map();
}

/** The words of one of those options. */
export function pytestOption(tree: Tree, name: string): string[] {
  const value = pytestOptions(tree).get(name);
  if (typeof value !== "string") return stringsOf(value);
  return [...value.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word);
}
