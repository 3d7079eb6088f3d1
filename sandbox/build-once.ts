import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { makeReadable } from "./make-readable.js";
import { markUsed } from "./mark-used.js";
import { withLock } from "./with-lock.js";

/** Makes a cached folder unless it exists. It appears whole or not at all, and only one process builds it. */
export async function buildOnce(
  folder: string,
  build: (draft: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  if (markUsed(folder)) return;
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
