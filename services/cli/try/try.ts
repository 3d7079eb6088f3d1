import { readFile, stat } from "node:fs/promises";
import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import { DOWNLOAD_LIMITS, tooLarge } from "../../verdict/archive/limits.js";
import { readArchive } from "../../verdict/archive/read-archive.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { readPatch } from "../../verdict/patch/read-patch.js";
import { patchOfDownload } from "../../verdict/task/patch-of-download.js";
import { downloadOfTree, type OpenedDownload, readDownload } from "../../verdict/task/read-download.js";
import { publicTask, tryCandidate } from "../../verdict/task/try-candidate.js";
import { changedPaths } from "../../verdict/tree/changed-paths.js";
import { fileRefusal } from "../../verdict/tree/file-refusal.js";
import { printJson, printLines } from "../output.js";
import { watched } from "../watched.js";
import { describeTry } from "./describe-try.js";

export interface TryOptions {
  readonly sandbox: SandboxName;
  readonly json?: true;
}

/** Runs `fixbond try`, and returns its exit status. */
export async function tryPatch(path: string, patchPath: string | undefined, options: TryOptions): Promise<number> {
  const download = await openDownload(path);
  const { patch, ignored } =
    patchPath === undefined ? patchOfDownload(download) : { patch: await readPatch(patchPath), ignored: [] };
  const { tree, patchDigest, repairs, setAside } = candidateOf(publicTask(download), patch);
  const tried = await watched(async (context) =>
    tryCandidate(download, tree, { ...context, sandbox: await openSandbox(options.sandbox, context.home) }),
  );

  const report = {
    ok: tried.broken.length === 0,
    job: download.job,
    patch: patchDigest,
    changed: changedPaths(download.repo, tree),
    ...tried,
    setAside,
    ignored,
    diagnostics: repairs,
  };
  if (options.json) printJson(report);
  else printLines(describeTry(report));
  return report.ok ? 0 : 1;
}

async function openDownload(path: string): Promise<OpenedDownload> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return readDownload(path);
    if (stats.size > DOWNLOAD_LIMITS.bytes) throw tooLarge("bytes", DOWNLOAD_LIMITS);
    return downloadOfTree(await readArchive(await readFile(path), DOWNLOAD_LIMITS), path);
  } catch (error) {
    throw fileRefusal(error, "DOWNLOAD_INVALID", "read", path);
  }
}
