import { existsSync, utimesSync } from "node:fs";

/** Whether a cached folder exists. Its modification time then says when it was last used, which pruning goes by. */
export function markUsed(folder: string): boolean {
  try {
    const now = new Date();
    utimesSync(folder, now, now);
    return true;
  } catch {
    return existsSync(folder);
  }
}

/** For a folder that this process uses for as long as it lives. */
export function keepMarked(folder: string): void {
  setInterval(markUsed, 3_600_000, folder).unref();
}
