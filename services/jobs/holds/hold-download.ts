import { findReceipt } from "../../gate/records/receipts.js";
import { showHold } from "../../gate/steps/review-job.js";
import { streamArchive } from "../../verdict/archive/write-archive.js";
import { fileAt, under } from "../../verdict/tree/subtree.js";
import type { Tree } from "../../verdict/tree/tree.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { Spool } from "../memory/spool.js";
import { withRoomFor } from "../memory/task-turns.js";
import type { Parts } from "../parts.js";
import { sealedFiles } from "../tasks/export-sealed.js";
import { requireHeld, reviewedJob } from "./reviewed-job.js";

const REPLAY = `To judge the patch again, and to see each failure's message, run this here:

    fixbond replay receipt.json task fix.patch --root ROOT

ROOT is the service's root key, or a file that holds it. fix.patch is the agent's patch as submitted.
It is untrusted code, so run it only through fixbond.`;

const NO_PATCH = `No patch came, so there is nothing to replay. To check the receipt, run this here:

    fixbond verify receipt.json --task task --root ROOT

ROOT is the service's root key, or a file that holds it.`;

const NO_RECEIPT = `The service has no receipt for this job's verdict. Its key was stolen, or it was restored from a
backup that is older than the verdict. Ask its operator which, and do not rely on the verdict.

If a patch came, it is fix.patch. It is untrusted code, so judge it only through fixbond:

    fixbond check task fix.patch`;

/** All that `fixbond replay` needs, as a tar.gz. */
export async function holdDownload(
  parts: Parts,
  caller: Caller,
  id: string,
): Promise<{ name: string; content: Spool }> {
  requireHeld(await reviewedJob(parts, caller, id));
  const folder = `hold-${id.slice(0, 12)}`;
  const pack = async (): Promise<Spool> =>
    Spool.of(parts.home, streamArchive(await filesOf(parts, caller, id), folder, { secret: true }));
  return { name: `${folder}.tar.gz`, content: await withRoomFor(parts.db, caller.name, { job: id }, pack) };
}

async function filesOf(parts: Parts, caller: Caller, id: string): Promise<Tree> {
  const { sealed, patch } = await showHold(parts.gate, contextOf(caller), id);
  const receipt = (await findReceipt(parts.db, id))?.released;
  const advice = !receipt ? NO_RECEIPT : patch ? REPLAY : NO_PATCH;
  const secrecy =
    "task/ holds the client's hidden tests. Show them to nobody, and delete this folder once you have decided.";
  return new Map([
    fileAt("README.md", `# Held job ${id}\n\n${advice}\n\n${secrecy}\n`),
    ...(receipt ? [fileAt("receipt.json", receipt)] : []),
    ...(patch ? [fileAt("fix.patch", patch)] : []),
    ...under("task", sealedFiles(sealed)),
  ]);
}
