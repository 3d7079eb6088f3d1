import { randomBytes } from "node:crypto";
import { ARCHIVE_LIMITS } from "../../services/verdict/archive/limits.js";
import { writeArchive } from "../../services/verdict/archive/write-archive.js";
import { PATCH_LIMITS } from "../../services/verdict/patch/limits.js";
import { MIB } from "../../services/verdict/tree/limits.js";
import { fileAt } from "../../services/verdict/tree/subtree.js";
import { zipOf } from "../../test/archive/made.js";
import { exampleFiles, FIX } from "./example.js";
import { report } from "./report.js";

/** What a file adds to the archive besides its random bytes. */
const PACKED_OVERHEAD = { "tar.gz": 90, zip: 210 };
/** For the fix itself, and the new file's header. */
const SPARE_LINES = 1000;

/** The example, with data files that are part random and part blank. */
export async function archiveAtTheLimits(format: "tar.gz" | "zip"): Promise<Uint8Array> {
  const tree = exampleFiles();
  const unpacked = (): number => [...tree.values()].reduce((sum, { content }) => sum + content.length, 0);
  const count = ARCHIVE_LIMITS.files - tree.size;
  const size = Math.floor((ARCHIVE_LIMITS.unpackedBytes - unpacked()) / count);
  const random = Math.floor(ARCHIVE_LIMITS.bytes / count) - PACKED_OVERHEAD[format];
  for (let index = 0; index < count; index++) {
    tree.set(...fileAt(`repo/data/${index % 100}/${index}.bin`, Buffer.concat([randomBytes(random)], size)));
  }
  const archive =
    format === "zip"
      ? zipOf([...tree].map(([name, { content }]) => ({ name, body: Buffer.from(content) })))
      : await writeArchive(tree, "task");
  const sizes = `${(archive.length / MIB).toFixed(1)} MiB packed, ${(unpacked() / MIB).toFixed(1)} MiB unpacked`;
  report(`A ${format} at the limits`, `${sizes}, ${tree.size} files`);
  return archive;
}

/** The example's fix, and a new file with nearly as many lines and bytes as a patch may have. */
export function patchAtTheLimits(): Uint8Array {
  const count = PATCH_LIMITS.lines - SPARE_LINES;
  const width = Math.floor(PATCH_LIMITS.bytes / PATCH_LIMITS.lines) - "+\n".length;
  const lines = Array.from({ length: count }, (_, index) => `+${`${index}`.padStart(width, "-")}\n`);
  const header = `diff --git a/data.txt b/data.txt\nnew file mode 100644\n--- /dev/null\n+++ b/data.txt\n@@ -0,0 +1,${count} @@\n`;
  const patch = Buffer.concat([FIX, Buffer.from(header + lines.join(""))]);
  report("A patch at the limits", `${(patch.length / MIB).toFixed(1)} MiB, ${count} new lines`);
  return patch;
}
