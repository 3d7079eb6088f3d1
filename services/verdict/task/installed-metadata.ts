import type { Entry, Tree } from "../tree/tree.js";
import { projectMetadata } from "./project-metadata.js";
import { normalName } from "./requirement.js";

/** What an install would add beside the code: the `.dist-info` folder, and console scripts in `bin/`. */
export function installedMetadata(tree: Tree): Tree {
  const { name, version, scripts, entryPoints } = projectMetadata(tree);
  const files = new Map<string, Entry>();
  const add = (path: string, kind: Entry["kind"], lines: readonly string[]): void => {
    files.set(path, { kind, content: Buffer.from(lines.map((line) => `${line}\n`).join("")) });
  };

  if (name !== undefined) {
    const folder = `${normalName(name)}.${version}`.replaceAll("-", "_").replace(".", "-") + ".dist-info";
    add(`${folder}/METADATA`, "file", ["Metadata-Version: 2.1", `Name: ${name}`, `Version: ${version}`]);
    const sections = Object.entries(entryPoints)
      // pytest would load the code under test as a plugin.
      .filter(([group]) => group.toLowerCase() !== "pytest11")
      .flatMap(([group, targets]) => [`[${group}]`, ...Object.entries(targets).map((pair) => pair.join(" = ")), ""]);
    add(`${folder}/entry_points.txt`, "file", sections);
  }
  for (const [script, target] of Object.entries(scripts)) {
    const [module, callable = ""] = target.split(":");
    const imported = `from ${module} import ${callable.split(".")[0]}`;
    add(`bin/${script}`, "executable", ["#!/env/bin/python", imported, `raise SystemExit(${callable}())`]);
  }
  return files;
}
