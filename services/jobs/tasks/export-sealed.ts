import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { showTask } from "../../gate/steps/own-task.js";
import type { SealedTask } from "../../gate/tasks/interfaces.js";
import { streamArchive } from "../../verdict/archive/write-archive.js";
import { taskFiles } from "../../verdict/task/task-files.js";
import { fileAt } from "../../verdict/tree/subtree.js";
import type { Tree } from "../../verdict/tree/tree.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { Spool } from "../memory/spool.js";
import { withRoomFor } from "../memory/task-turns.js";
import { ownTask, sealedDigest } from "./own-task.js";
import type { TaskParts } from "./view-task.js";

export async function exportSealed(
  { db, gate, home }: TaskParts,
  caller: Caller,
  id: string,
): Promise<{ name: string; content: Spool }> {
  const digest = sealedDigest(await ownTask(db, caller, id));
  const folder = `task-${digest.slice(0, 12)}`;
  const content = await withRoomFor(db, caller.name, { upload: id }, async () => {
    const files = sealedFiles(await showTask(gate, contextOf(caller), digest));
    return Spool.of(home, streamArchive(files, folder, { secret: true }));
  });
  return { name: `${folder}.tar.gz`, content };
}

/** The files that `fixbond task export` writes. */
export function sealedFiles({ task, seal }: SealedTask): Tree {
  return new Map([...taskFiles(task), fileAt("seal.json", canonicalBytes(seal))]);
}
