import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { Refusal } from "../diagnostic.js";
import { loadTask } from "../task/load-task.js";
import type { Task } from "../task/task.js";
import { writeTask } from "../task/write-task.js";
import { fileRefusal } from "../tree/file-refusal.js";
import { fileDigests, jsonDigest, type Seal } from "./seal.js";
import { findSeal, readSeal } from "./seal-store.js";

/** Writes a task and its seal, readable only by their owner. Returns the task's digest. */
export function exportTask(task: Task, seal: Seal, folder: string): string {
  // All that follows is synchronous, so the mask applies to nothing else.
  const mask = process.umask(0o077);
  try {
    writeTask(task, folder);
    // Canonical, so that a verifier hashes the file as it lies.
    writeFileSync(join(folder, "seal.json"), canonicalBytes(seal), { flag: "wx" });
  } catch (error) {
    throw fileRefusal(error, "FOLDER_UNWRITABLE", "write", folder);
  } finally {
    process.umask(mask);
  }
  return jsonDigest(seal);
}

/**
 * Returns a task with the seal that a receipt names, from the task's own folder if it was exported, or else from the
 * data folder. Screening again, as after an upgrade, draws a new salt, so that need not be the latest seal.
 */
export function earlierSeal(folder: string, home: string, digest: string): { task: Task; seal: Seal } {
  const task = loadTask(folder);
  const seal = readSeal(join(folder, "seal.json"), digest) ?? findSeal(home, digest);
  if (!seal) {
    throw new Refusal("SEAL_NOT_FOUND", `Neither ${folder} nor the data folder ${home} has a seal with that digest.`, {
      hint: "Where the receipt was issued, run `fixbond task export` with the task digest that `fixbond verify` shows.",
    });
  }
  if (jsonDigest(fileDigests(task, seal.salt)) !== jsonDigest(seal.files)) {
    throw new Refusal("TASK_MISMATCH", `The files in ${folder} are not those that were sealed under that digest.`, {
      hint: "Restore the task's files as they were when the receipt was issued.",
      path: folder,
    });
  }
  return { task, seal };
}
