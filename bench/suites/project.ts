import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { inferRequirements } from "../../services/verdict/task/authoring/infer-requirements.js";
import { missingVersionFiles } from "../../services/verdict/task/authoring/version-files.js";
import { parseSettings } from "../../services/verdict/task/parse-settings.js";
import type { Task } from "../../services/verdict/task/task.js";
import { fileRefusal } from "../../services/verdict/tree/file-refusal.js";
import { readTree } from "../../services/verdict/tree/read-tree.js";

const SETTINGS = "task.yaml";

/** The projects in a folder, or those of them that were picked. */
export function listProjects(folder: string, picked: readonly string[]): string[] {
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => !name.startsWith(".") && statSync(join(folder, name)).isDirectory());
  } catch (error) {
    throw fileRefusal(error, "SUITES_UNREADABLE", "read", folder);
  }
  const missing = picked.find((name) => !names.includes(name));
  if (missing !== undefined || names.length === 0) {
    const hint = "Put one checkout for each project in it.";
    throw new Refusal("SUITE_NOT_FOUND", `${folder} holds no project${missing ? ` named ${missing}` : ""}.`, { hint });
  }
  return picked.length > 0 ? [...picked] : names.sort();
}

/** A checkout as a task that has no hidden tests, and whose reference changes nothing. */
export function loadProject(folder: string): Task {
  const checkout = readTree(folder, new Set([SETTINGS]));
  const repo = new Map([...checkout, ...missingVersionFiles(checkout, undefined)]);
  const nothing = { hidden: new Map(), reference: Buffer.alloc(0), bugReport: Buffer.alloc(0) };
  const path = join(folder, SETTINGS);
  if (existsSync(path)) {
    const settingsFile = readFileSync(path);
    return { ...nothing, repo, settingsFile, settings: parseSettings(settingsFile) };
  }
  const settingsFile = Buffer.from("title: A whole suite");
  const { requirements } = inferRequirements({ trees: [repo], hidden: nothing.hidden, given: [] });
  return { ...nothing, repo, settingsFile, settings: { ...parseSettings(settingsFile), requirements } };
}
