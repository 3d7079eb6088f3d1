import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { showTask } from "../../gate/steps/own-task.js";
import type { SealedTask } from "../../gate/tasks/interfaces.js";
import { writeArchive } from "../../verdict/archive/write-archive.js";
import { taskFiles } from "../../verdict/task/task-files.js";
import { fileAt } from "../../verdict/tree/subtree.js";
import type { Tree } from "../../verdict/tree/tree.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { ownTask, sealedDigest } from "./own-task.js";
import type { TaskParts } from "./view-task.js";

export async function exportSealed(
  { db, gate }: TaskParts,
  caller: Caller,
  id: string,
): Promise<{ name: string; content: Uint8Array }> {
  const digest = sealedDigest(await ownTask(db, caller, id));
  const folder = `task-${digest.slice(0, 12)}`;
  const files = sealedFiles(await showTask(gate, contextOf(caller), digest));
  return { name: `${folder}.tar.gz`, content: await writeArchive(files, folder, { secret: true }) };
}

/** The files that `fixbond task export` writes. */
export function sealedFiles({ task, seal }: SealedTask): Tree {
  return new Map([...taskFiles(task), fileAt("seal.json", canonicalBytes(seal))]);
}
