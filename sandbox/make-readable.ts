import { chmodSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** Root's sandboxes run as another user, who must be able to read the folder whatever the umask was. */
export function makeReadable(path: string): void {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return;
  const mode = stats.isDirectory() || stats.mode & 0o100 ? 0o755 : 0o644;
  if ((stats.mode & 0o7777) !== mode) chmodSync(path, mode);
  if (stats.isDirectory()) for (const name of readdirSync(path)) makeReadable(join(path, name));
}
