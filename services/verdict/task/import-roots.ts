import { folderOf, foldersOf, nameOf, treePath } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import type { Packaging } from "./packaging.js";
import { entriesOf, itemsOf, linesOf, stringAt, stringsOf, valueAt } from "./project-files.js";
import { pytestOption } from "./pytest-settings.js";
import { literalEntries } from "./setup-script.js";

/** The folders that an install and pytest's `pythonpath` would put on `sys.path`. The root, "", is always one. */
export function importRoots(tree: Tree, packaging: Packaging): string[] {
  const folders = foldersOf([...tree.keys()].filter((path) => path.endsWith(".py")));
  const existing = (typed: readonly string[]): string[] =>
    typed.map(treePath).filter((path): path is string => path !== undefined && (path === "" || folders.has(path)));
  const declared = existing(declaredRoots(packaging));
  // A src/ with an __init__.py is itself the package, unless packages lie inside it and the project says so.
  const usual = ["src", "lib"].filter((folder) => folders.has(folder) && !tree.has(`${folder}/__init__.py`));
  const installed = declared.length > 0 ? declared : usual;
  return [...new Set([...existing(pytestOption(tree, "pythonpath")), ...installed, ""])];
}

function declaredRoots({ pyproject, setupCfg, setupPy }: Packaging): string[] {
  const at = (path: string): unknown => valueAt(pyproject, `tool.${path}`);
  const packageFolders = [
    ...entriesOf(at("setuptools.package-dir")),
    ...literalEntries(setupPy.get("package_dir")),
    ...linesOf(setupCfg.get("options")?.get("package_dir")).map((line) => line.split("=").map((side) => side.trim())),
  ];
  const findArguments = new Map(literalEntries(setupPy.get("packages")));
  const hatch = (key: string): unknown => at(`hatch.build.targets.wheel.${key}`) ?? at(`hatch.build.${key}`);
  return [
    ...packageFolders.flatMap(([name, folder]) => rootOfPackage(String(name), folder)),
    ...stringsOf(at("setuptools.packages.find.where")),
    ...linesOf(setupCfg.get("options.packages.find")?.get("where")),
    ...stringsOf(findArguments.get("where") ?? findArguments.get("0")),
    ...stringsOf(hatch("packages")).map((folder) => folderOf(treePath(folder) ?? "")),
    ...stringsOf(hatch("sources")),
    ...itemsOf(at("poetry.packages")).map((item) => stringAt(item, "from") ?? ""),
    ...["pdm.build.package-dir", "uv.build-backend.module-root", "maturin.python-source"].flatMap((key) =>
      stringsOf(at(key)),
    ),
  ];
}

/** `"" = "src"` names a root. `pkg = "lib/pkg"` implies one. `pkg = "lib"` renames, which no root can do. */
function rootOfPackage(name: string, folder: unknown): string[] {
  const path = typeof folder === "string" ? treePath(folder) : undefined;
  if (path === undefined) return [];
  if (name === "") return [path];
  return nameOf(path) === name ? [folderOf(path)] : [];
}
