import type { Entry, Tree } from "../../tree/tree.js";
import { readPackaging } from "../packaging.js";
import { projectMetadata } from "../project-metadata.js";
import { generatedVersionFiles } from "../project-version.js";

/** The version files that a build of `tree` would write, and that it lacks. */
export function missingVersionFiles(tree: Tree, lastTag: string | undefined): Tree {
  const version = /\d+(\.\d+)+/.exec(lastTag ?? "")?.[0] ?? projectMetadata(tree).version;
  const tuple = `(${(/^\d+(\.\d+)*/.exec(version)?.[0] ?? "0").split(".").map(Number).join(", ")},)`;
  const names = { version: `"${version}"`, version_tuple: tuple, commit_id: "None" };
  const module = Object.entries(names).map(([name, value]) => `__${name}__ = ${name} = ${value}\n`);
  // The tools differ in how a template marks the place: {version}, {version!r}, {} or $version.
  const fill = (template: string): string =>
    template
      .replace(/\{version_tuple(!r)?\}/g, tuple)
      .replace(/\{(version)?!r\}/g, names.version)
      .replace(/\$?\{(version)?\}|\$version\b/g, version);

  const files = new Map<string, Entry>();
  for (const { path, template } of generatedVersionFiles(readPackaging(tree))) {
    const text = template === undefined ? (path.endsWith(".py") ? module.join("") : version) : fill(template);
    if (!tree.has(path)) files.set(path, { kind: "file", content: Buffer.from(text) });
  }
  return files;
}
