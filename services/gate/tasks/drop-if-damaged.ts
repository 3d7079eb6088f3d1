import { HostError } from "../../../sandbox/host-error.js";
import { parseSettings } from "../../verdict/task/parse-settings.js";
import type { TaskStore } from "./interfaces.js";

/**
 * Replaces an unscreened upload that cannot be read with an empty task, so that it can be sealed as not admitted.
 * No job rests on it yet, and its owner has the files. Resolves to whether it did.
 */
export async function dropIfDamaged(tasks: TaskStore, upload: string): Promise<boolean> {
  try {
    await tasks.openFiles(upload);
    return false;
  } catch (error) {
    if (!(error instanceof HostError && error.code === "TASK_DAMAGED")) throw error;
  }
  const settingsFile = Buffer.from("title: A damaged upload\n");
  const nothing = { bugReport: Buffer.alloc(0), repo: new Map(), hidden: new Map() };
  await tasks.erase(upload);
  await tasks.add(upload, { settings: parseSettings(settingsFile), settingsFile, ...nothing });
  return true;
}
