import { randomUUID } from "node:crypto";
import { open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";

/** Writes JSON to a new file, durably, with mode 0600 from its first byte. Fails with EEXIST if the name is taken. */
export async function createPrivateFile(path: string, value: object): Promise<void> {
  await sync(path, "wx", `${JSON.stringify(value, null, 2)}\n`);
  await syncToDisk(dirname(path));
}

/** Likewise, but over any earlier file. A reader sees the old content or the new, never a part. */
export async function replacePrivateFile(path: string, value: object): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await createPrivateFile(draft, value);
    await rename(draft, path);
    await syncToDisk(dirname(path));
  } finally {
    await rm(draft, { force: true });
  }
}

/** Flushes a file, or a folder's list of names. */
export function syncToDisk(path: string): Promise<void> {
  return sync(path, "r");
}

async function sync(path: string, flags: string, content?: string): Promise<void> {
  const file = await open(path, flags, 0o600);
  try {
    if (content !== undefined) await file.writeFile(content);
    await file.sync();
  } finally {
    await file.close();
  }
}
