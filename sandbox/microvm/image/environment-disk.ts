import { statSync } from "node:fs";
import { join } from "node:path";
import { buildOnce } from "../../build-once.js";
import { cacheKey } from "../../environment/cache-key.js";
import type { PythonEnvironment } from "../../environment/python-environment.js";
import { markUsed } from "../../mark-used.js";
import type { MicrovmContext } from "../microvm-context.js";
import { makeDisk } from "./make-disk.js";

/** The disk that the guest mounts as `/env`. An environment's folder never changes once it is built. */
export async function environmentDisk({ folder }: PythonEnvironment, context: MicrovmContext): Promise<string> {
  const { home, parts, signal } = context;
  markUsed(folder);
  const { ino, birthtimeMs } = statSync(folder);
  const cache = join(home, "disks", cacheKey(folder, ino, birthtimeMs));
  const pack = (draft: string): Promise<void> =>
    makeDisk({ mkfs: parts.mkfs, folder, disk: join(draft, "environment.erofs"), signal });
  await buildOnce(cache, pack, signal);
  return join(cache, "environment.erofs");
}
