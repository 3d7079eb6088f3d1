import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "../../verdict/tree/tree.js";
import { writeNew } from "../escrow/write-new.js";
import { openHome } from "../home.js";

/** Keeps bytes in the data folder under their SHA-256, so that no copy ever replaces another. Returns the path. */
export async function keepCopy(
  kind: "submitted" | "received" | "key-lists",
  bytes: Uint8Array,
  ending: string,
): Promise<string> {
  const folder = join(openHome(), kind);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${sha256(bytes)}.${ending}`);
  await writeNew(path, [bytes]);
  return path;
}
