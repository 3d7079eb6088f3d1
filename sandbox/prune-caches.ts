import { existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { findUv } from "./environment/get-uv.js";
import { HostError } from "./host-error.js";
import { runTool } from "./run-tool.js";
import { withLock } from "./with-lock.js";

/** Folders of what `buildOnce` makes. Resolutions are small, and stay so that a task keeps its lock. */
const BUILT = ["environments", "compiled", "images", "guests", "disks", "snapshots"];
const DOWNLOADS = "uv-cache";

export interface PruneRequest {
  readonly home: string;
  /** What was last used before this goes. */
  readonly before: Date;
  readonly dryRun: boolean;
}

/** Deletes caches that are made again when needed, and resolves to their paths in the data folder. */
export async function pruneCaches(request: PruneRequest): Promise<string[]> {
  const { home, before, dryRun } = request;
  const isOld = (path: string): boolean => (statSync(path, { throwIfNoEntry: false })?.mtime ?? before) < before;
  const pruned = [];
  for (const name of BUILT.flatMap((cache) => builtFolders(home, cache))) {
    const folder = join(home, name);
    if (!isOld(folder) && !isOld(`${folder}.draft`)) continue;
    if (dryRun || (await withLock(`${folder}.lock`, () => remove(folder, isOld)))) pruned.push(name);
  }
  const uv = findUv(home);
  // uv keeps no time of use, so its cache is emptied whole. The tag dates from the last time.
  if (uv && isOld(join(home, DOWNLOADS, "CACHEDIR.TAG"))) {
    if (!dryRun) await emptyDownloads(uv, join(home, DOWNLOADS));
    pruned.push(DOWNLOADS);
  }
  return pruned;
}

function builtFolders(home: string, cache: string): string[] {
  const entries = existsSync(join(home, cache)) ? readdirSync(join(home, cache), { withFileTypes: true }) : [];
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name.replace(/\.draft$/, ""));
  return [...new Set(names)].sort().map((name) => join(cache, name));
}

/** It is renamed first, so that no run sees it half deleted, and to a name that its next builder discards. */
async function remove(folder: string, isOld: (path: string) => boolean): Promise<boolean> {
  const draft = `${folder}.draft`;
  await rm(draft, { recursive: true, force: true });
  if (!isOld(folder)) return !existsSync(folder);
  renameSync(folder, draft);
  // Users mark a folder without the lock, so one may have come between the look and the renaming.
  if (isOld(draft)) await rm(draft, { recursive: true, force: true });
  else renameSync(draft, folder);
  return !existsSync(folder);
}

/** uv waits until no install is using its cache. */
async function emptyDownloads(uv: string, folder: string): Promise<void> {
  const { status, stderr } = await runTool(uv, ["cache", "clean", "--no-config", "--cache-dir", folder], { env: {} });
  if (status === 0) return;
  throw new HostError("PRUNE_FAILED", `uv could not empty ${folder}: ${stderr.trim()}`, "Try again later.");
}
