import { lstat, readdir, readFile, readlink, stat } from "node:fs/promises";
import { join } from "node:path";
import type { ExportedTask } from "../../../verifier-js/index.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Entry } from "../../verdict/tree/tree.js";

/**
 * Reads an exported task exactly as it lies. Unlike loading a task to judge with, this leaves out and mends nothing:
 * a match has to vouch for every file in its folders.
 */
export async function readExportedTask(folder: string): Promise<ExportedTask> {
  try {
    const names = await readdir(folder);
    const file = async (name: string): Promise<Buffer> => {
      // Reading a named pipe would wait for ever.
      if (!(await stat(join(folder, name))).isFile()) throw new Error(`${name} is not a file`);
      return readFile(join(folder, name));
    };
    const tree = async (name: string): Promise<Map<string, Entry>> =>
      new Map(names.includes(name) ? await entries(join(folder, name), "") : []);
    return {
      seal: await file("seal.json"),
      settingsFile: await file("task.yaml"),
      bugReport: await file("bug.md"),
      reference: names.includes("reference.patch") ? await file("reference.patch") : undefined,
      repo: await tree("repo"),
      hidden: await tree("hidden"),
      alternatives: await tree("alternatives"),
      wrong: await tree("wrong"),
    };
  } catch (cause) {
    const hint = "Give a folder that `fixbond task export` wrote.";
    const message = `Cannot read the exported task ${folder}: ${(cause as Error).message}.`;
    throw new Refusal("FILE_UNREADABLE", message, { hint, path: folder }, { cause });
  }
}

async function entries(folder: string, prefix: string): Promise<[string, Entry][]> {
  const found: [string, Entry][][] = [];
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const stats = await lstat(path);
    if (stats.isDirectory()) {
      found.push(await entries(path, `${prefix}${name}/`));
    } else if (stats.isSymbolicLink()) {
      found.push([[prefix + name, { kind: "link", content: await readlink(path, "buffer") }]]);
    } else if (stats.isFile()) {
      found.push([
        [prefix + name, { kind: stats.mode & 0o100 ? "executable" : "file", content: await readFile(path) }],
      ]);
    } else {
      throw new Error(`${path} is not a file, a folder or a link`);
    }
  }
  return found.flat();
}
