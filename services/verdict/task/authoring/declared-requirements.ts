import type { Tree } from "../../tree/tree.js";
import { readPackaging } from "../packaging.js";
import { entriesOf, iniOf, linesOf, stringsOf, textOf, valueAt } from "../project-files.js";
import { literalEntries } from "../setup-script.js";
import { poetryRequirement } from "./poetry-requirement.js";

export interface Declared {
  /** What an install of the project brings with it. */
  readonly runtime: readonly string[];
  /** What is declared for running the tests. */
  readonly testing: readonly string[];
  /** Every other extra and development group. */
  readonly other: readonly string[];
}

type Group = readonly [name: string, requirements: readonly string[]];

const REQUIREMENTS_FILE = /^([^/]+\/)?[^/]*requirements[^/]*\.(txt|in)$|^requirements\/[^/]+\.(txt|in)$/;

/** Every requirement that a project's files name, as written. */
export function declaredRequirements(tree: Tree): Declared {
  const { pyproject, setupCfg, setupPy } = readPackaging(tree);
  const at = (path: string): unknown => valueAt(pyproject, path);
  const lines = (value: unknown): string[] => stringsOf(value).flatMap(linesOf);
  const groups = (entries: Iterable<readonly [string, unknown]>): Group[] =>
    [...entries].map(([name, value]) => [name, lines(value)]);
  const inFile = (path: string): string[] =>
    linesOf(textOf(tree, path))
      .filter((line) => !line.startsWith("-"))
      .map((line) => (line.split(/ --hash| \\$/, 1)[0] ?? "").trim());
  const poetry = (table: unknown, optional = false): string[] =>
    entriesOf(table)
      .filter(([name, value]) => name !== "python" && (valueAt(value, "optional") === true) === optional)
      .map(([name, value]) => poetryRequirement(name, value));

  const installRequires = setupCfg.get("options")?.get("install_requires") ?? "";
  const named = /^file:(.*)/
    .exec(installRequires)?.[1]
    ?.split(",")
    .map((path) => path.trim());
  const runtime = [
    ...lines(at("project.dependencies")),
    ...lines(at("tool.flit.metadata.requires")),
    ...poetry(at("tool.poetry.dependencies")),
    ...lines(setupPy.get("install_requires")),
    ...(named ? named.flatMap(inFile) : linesOf(installRequires)),
    ...stringsOf(at("tool.setuptools.dynamic.dependencies.file")).flatMap(inFile),
  ];
  // An application has no packaging, and a setup.py that computes the list mostly reads it from this file.
  const isComputed = setupPy.has("install_requires") && setupPy.get("install_requires") === undefined;
  const isPackaged = at("project") ?? at("tool.poetry") ?? setupCfg.get("options") ?? tree.get("setup.py");
  if (runtime.length === 0 && (isComputed || !isPackaged)) runtime.push(...inFile("requirements.txt"));

  const toxDeps = linesOf(iniOf(tree, "tox.ini").get("testenv")?.get("deps"));
  const optional: Group[] = [
    ...groups(entriesOf(at("project.optional-dependencies"))),
    ...groups(entriesOf(at("dependency-groups"))),
    ...groups(entriesOf(at("tool.pdm.dev-dependencies"))),
    ...groups(entriesOf(at("tool.flit.metadata.requires-extra"))),
    ...groups(entriesOf(at("tool.hatch.envs")).map(([name, env]) => [name, valueAt(env, "dependencies")])),
    ...groups(setupCfg.get("options.extras_require") ?? []),
    ...groups(literalEntries(setupPy.get("extras_require"))),
    ...entriesOf(at("tool.poetry.group")).map(([name, group]): Group => [name, poetry(valueAt(group, "dependencies"))]),
    ["extras", poetry(at("tool.poetry.dependencies"), true)],
    ["dev", [...poetry(at("tool.poetry.dev-dependencies")), ...lines(at("tool.uv.dev-dependencies"))]],
    ["test", [...lines(setupPy.get("tests_require")), ...linesOf(setupCfg.get("options")?.get("tests_require"))]],
    ["test", [...toxDeps, ...lines(at("tool.tox.env_run_base.deps"))]],
    ...[...tree.keys()].filter((path) => REQUIREMENTS_FILE.test(path)).map((path): Group => [path, inFile(path)]),
  ];
  const ofGroups = (forTests: boolean): string[] =>
    optional.filter(([name]) => /test/i.test(name) === forTests).flatMap(([, requirements]) => requirements);
  return { runtime, testing: ofGroups(true), other: ofGroups(false) };
}
