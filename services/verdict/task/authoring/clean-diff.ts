import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Tree } from "../../tree/tree.js";
import { diffSteps, NO_SETTINGS, outputOf } from "./diff-steps.js";
import { runGitAsync } from "./run-git.js";

/** A diff with which `git apply` turns `before` into exactly `after`. Equal trees give an empty one. */
export async function cleanDiff(before: Tree, after: Tree): Promise<Buffer> {
  const scratch = await mkdtemp(join(tmpdir(), "fixbond-diff-"));
  try {
    let output: Buffer = Buffer.alloc(0);
    // Without renames, each file's change stands alone, and a reviewer reads all that a new file holds.
    for (const step of diffSteps(before, after, ["--no-renames"])) {
      output = outputOf(step, await runGitAsync(scratch, ...step, NO_SETTINGS));
    }
    return output;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
