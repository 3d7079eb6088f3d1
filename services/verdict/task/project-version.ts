import { joinPath, treePath } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import type { Packaging } from "./packaging.js";
import { stringAt, stringsOf, textOf, valueAt } from "./project-files.js";
import { literalEntries } from "./setup-script.js";

const VERSION = /^v?\d[\w.!+-]{0,63}$/;
const USUAL_MODULES = ["__init__", "_version", "version", "__version__", "__about__"];

/** The project's version, where it is written down. */
export function projectVersion(
  tree: Tree,
  packaging: Packaging,
  name: string | undefined,
  roots: readonly string[],
): string | undefined {
  const { pyproject, setupCfg, setupPy } = packaging;
  const configured = setupCfg.get("metadata")?.get("version") ?? "";
  const [, directive, argument = ""] = /^(attr|file):(.*)/.exec(configured) ?? [];
  const dynamic = (kind: string): string[] =>
    directive === kind ? [argument.trim()] : stringsOf(valueAt(pyproject, `tool.setuptools.dynamic.version.${kind}`));
  const text = (path: string): string => textOf(tree, treePath(path) ?? "");
  const inModule = (module: string, variable?: string): (string | undefined)[] =>
    roots
      .flatMap((root) =>
        [".py", ...USUAL_MODULES.map((file) => `/${file}.py`)].map((end) => joinPath(root, module + end)),
      )
      .map((path) => assignedVersion(text(path), variable));

  return [
    stringAt(pyproject, "project.version"),
    stringAt(pyproject, "tool.poetry.version"),
    ...stringsOf(setupPy.get("version")),
    configured,
    ...dynamic("file").map((path) => text(path).trim()),
    ...dynamic("attr").flatMap((attr) => inModule(attr.split(".").slice(0, -1).join("/"), attr.split(".").at(-1))),
    ...["tool.hatch.version.path", "tool.pdm.version.path"]
      .flatMap((key) => stringsOf(valueAt(pyproject, key)))
      .concat(generatedVersionFiles(packaging).map(({ path }) => path))
      .map((path) => assignedVersion(text(path))),
    ...(name === undefined ? [] : inModule(name.toLowerCase().replaceAll("-", "_").replaceAll(".", "/"))),
    /^Version: (\S+)/m.exec(text("PKG-INFO"))?.[1],
  ].find((version) => version !== undefined && VERSION.test(version));
}

function assignedVersion(source: string, variable?: string): string | undefined {
  const wanted = variable === undefined ? ["__version__", "VERSION", "version"] : [variable];
  const assignments = source.matchAll(/^(\w+)(?:: ?[\w.[\]]+)? ?= ?(?:\w+ = )?["']([^"'\n]{1,64})["']/gm);
  return [...assignments].find(([, name = ""]) => wanted.includes(name))?.[2];
}

export interface VersionFile {
  readonly path: string;
  readonly template: string | undefined;
}

/** Files that a build writes from the repository's tags, and that the repository therefore lacks. */
export function generatedVersionFiles({ pyproject, setupPy }: Packaging): VersionFile[] {
  const tables = [
    ...[
      "setuptools_scm",
      "vcs-versioning",
      "hatch.build.hooks.vcs",
      "hatch.build.targets.wheel.hooks.vcs",
      "hatch.version.raw-options",
      "hatch.build.hooks.version",
      "versioningit.write",
      "pdm.version",
    ].map((key) => ({ key, table: valueAt(pyproject, `tool.${key}`) })),
    { key: "setup.py", table: Object.fromEntries(literalEntries(setupPy.get("use_scm_version"))) },
  ];
  return tables.flatMap(({ key, table }) => {
    const first = (...names: string[]): string | undefined => names.map((name) => stringAt(table, name)).find(Boolean);
    const ownKey = key === "versioningit.write" ? ["file"] : key === "hatch.build.hooks.version" ? ["path"] : [];
    const path = treePath(first("version_file", "version-file", "write_to", ...ownKey) ?? "");
    const template = first("version_file_template", "write_to_template", "write_template", "template");
    return path ? [{ path, template }] : [];
  });
}
