import { chmodSync } from "node:fs";
import { claimFolder } from "../tree/claim-folder.js";
import { writeTree } from "../tree/write-tree.js";
import { DOWNLOAD_LIMITS } from "./limits.js";
import { readArchive } from "./read-archive.js";

/** Unpacks a download, without its top folder, into a folder that is new or empty. */
export async function unpackTo(bytes: Uint8Array, folder: string): Promise<void> {
  const tree = await readArchive(bytes, DOWNLOAD_LIMITS);
  claimFolder(folder);
  // A sealed task holds the hidden tests.
  if (tree.has("seal.json") || tree.has("task/seal.json")) chmodSync(folder, 0o700);
  writeTree(tree, folder);
}
