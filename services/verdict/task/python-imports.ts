import { folderOf, joinPath } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import { textOf } from "./project-files.js";

const FROM = /(?:^|[:;])[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^()]*\)|[\w, \t*]*)/gm;
const IMPORT = /(?:^|[:;])[ \t]*import[ \t]+([\w., \t]+)/gm;
const BY_NAME = /\b(?:import_module|__import__|importorskip)\(\s*["']([\w.]+)["']/g;

/** The dotted names that Python source may import. `from a import b` gives `a` and `a.b`; relative names keep their dots. */
export function importedNames(source: string): string[] {
  const text = source.replace(/\\\r?\n/g, " ").replace(/(^|[ \t])#.*/gm, "");
  const names = (list: string): string[] => list.split(",").flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []);
  return [
    ...[...text.matchAll(FROM)].flatMap(([, module = "", list = ""]) => [
      module,
      ...names(list).map((name) => (module.endsWith(".") ? module + name : `${module}.${name}`)),
    ]),
    ...[...text.matchAll(IMPORT), ...text.matchAll(BY_NAME)].flatMap(([, list = ""]) => names(list)),
  ];
}

/** The files of the tree that the module at `path` imports, with the packages above them. */
export function importedFiles(tree: Tree, roots: readonly string[], path: string): string[] {
  const folder = folderOf(path);
  // A script, or a test outside any package, also finds the modules beside it.
  const searched = tree.has(joinPath(folder, "__init__.py")) ? roots : [...roots, folder];
  const files = new Set<string>();
  for (const name of new Set(importedNames(textOf(tree, path)))) {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const parts = name.slice(dots).split(".", 32);
    for (let stem of dots === 0 ? searched : [path.split("/").slice(0, -dots).join("/")]) {
      for (const part of parts) {
        stem = joinPath(stem, part);
        for (const file of [`${stem}.py`, `${stem}/__init__.py`]) if (tree.has(file)) files.add(file);
      }
    }
  }
  return [...files];
}
