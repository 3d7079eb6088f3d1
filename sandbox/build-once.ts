import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "./with-lock.js";

/** Makes a cached folder unless it exists. It appears whole or not at all, and only one process builds it. */
export async function buildOnce(
  folder: string,
  build: (draft: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  if (existsSync(folder)) return;
  const draft = `${folder}.draft`;
  const discardDraft = (): void => rmSync(draft, { recursive: true, force: true, maxRetries: 5 });
  const buildIfMissing = async (): Promise<void> => {
    if (existsSync(folder)) return;
    // A builder that was killed leaves its draft behind.
    discardDraft();
    mkdirSync(draft);
    try {
      await build(draft);
      makeReadable(draft);
      renameSync(draft, folder);
    } finally {
      discardDraft();
    }
  };
  await withLock(`${folder}.lock`, buildIfMissing, signal);
}

/** Root's sandboxes run as another user, who must be able to read the folder whatever the umask was. */
function makeReadable(path: string): void {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return;
  const mode = stats.isDirectory() || stats.mode & 0o100 ? 0o755 : 0o644;
  if ((stats.mode & 0o7777) !== mode) chmodSync(path, mode);
  if (stats.isDirectory()) for (const name of readdirSync(path)) makeReadable(join(path, name));
}
