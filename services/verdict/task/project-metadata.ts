import type { Tree } from "../tree/tree.js";
import { importRoots } from "./import-roots.js";
import { type Packaging, readPackaging } from "./packaging.js";
import { entriesOf, linesOf, stringAt, stringsOf, textOf, valueAt } from "./project-files.js";
import { projectVersion } from "./project-version.js";
import { parseIni } from "./parse-ini.js";
import { literalEntries } from "./setup-script.js";

type Targets = Readonly<Record<string, string>>;

export interface ProjectMetadata {
  readonly name: string | undefined;
  /** `0.0.0` when only a build could tell. */
  readonly version: string;
  /** Each console script's `module:function`. */
  readonly scripts: Targets;
  /** By group, console scripts included. */
  readonly entryPoints: Readonly<Record<string, Targets>>;
  /** The folders that an install would put on `sys.path`, in order. The root is "". */
  readonly importRoots: readonly string[];
}

// These values become file names and lines of generated files, so any that is not plain is left out.
const NAME = /^[A-Za-z0-9][\w.-]{0,99}$/;
const ENTRY_NAME = /^\w[\w.+-]{0,99}$/;
const TARGET = /^[A-Za-z_][\w.]{0,199}(:[A-Za-z_][\w.]{0,199})?$/;

/** What a project says of itself in pyproject.toml, setup.cfg and setup.py. Nothing is executed. */
export function projectMetadata(tree: Tree): ProjectMetadata {
  const packaging = readPackaging(tree);
  const name = [
    stringAt(packaging.pyproject, "project.name"),
    stringAt(packaging.pyproject, "tool.poetry.name"),
    stringAt(packaging.pyproject, "tool.flit.metadata.module"),
    ...stringsOf(packaging.setupPy.get("name")),
    packaging.setupCfg.get("metadata")?.get("name"),
    /^Name: (\S+)/m.exec(textOf(tree, "PKG-INFO"))?.[1],
  ].find((found) => found !== undefined && NAME.test(found));
  const roots = importRoots(tree, packaging);
  const entryPoints = readEntryPoints(packaging);
  const scripts = Object.entries(entryPoints.console_scripts ?? {}).filter(([, target]) => target.includes(":"));
  return {
    name,
    version: projectVersion(tree, packaging, name, roots) ?? "0.0.0",
    scripts: Object.fromEntries(scripts),
    entryPoints,
    importRoots: roots,
  };
}

function readEntryPoints({ pyproject, setupCfg, setupPy }: Packaging): Record<string, Targets> {
  const pairs = (lines: unknown): string[][] =>
    stringsOf(lines).flatMap((text) => linesOf(text).map((line) => line.split("=").map((side) => side.trim())));
  const tables = (key: string) => entriesOf(valueAt(pyproject, key));
  const inScript = setupPy.get("entry_points");
  const declared: (readonly [string, readonly (readonly unknown[])[]])[] = [
    ...[...(setupCfg.get("options.entry_points") ?? []), ...literalEntries(inScript)].map(
      ([group, lines]) => [group, pairs(lines)] as const,
    ),
    ...[...parseIni(typeof inScript === "string" ? inScript : "")].map(
      ([group, options]) => [group, [...options]] as const,
    ),
    ...[...tables("tool.poetry.plugins"), ...tables("project.entry-points")].map(
      ([group, table]) => [group, entriesOf(table)] as const,
    ),
    ["console_scripts", [...tables("tool.poetry.scripts"), ...tables("project.scripts")]],
    ["gui_scripts", tables("project.gui-scripts")],
  ];

  const groups = new Map<string, Map<string, string>>();
  for (const [group, entries] of declared) {
    for (const [name, value] of entries) {
      const target = typeof value === "string" ? (value.split("[", 1)[0] ?? "").replaceAll(" ", "") : "";
      if (!NAME.test(group) || !ENTRY_NAME.test(String(name)) || !TARGET.test(target)) continue;
      groups.set(group, (groups.get(group) ?? new Map<string, string>()).set(String(name), target));
    }
  }
  return Object.fromEntries([...groups].map(([group, targets]) => [group, Object.fromEntries(targets)]));
}
