import { isUtf8 } from "node:buffer";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Refusal } from "../../diagnostic.js";
import { applyPatch } from "../../patch/apply-patch.js";
import { changedPaths } from "../../tree/changed-paths.js";
import type { Tree } from "../../tree/tree.js";
import { diffSteps, NO_SETTINGS, outputOf } from "./diff-steps.js";
import { runGit } from "./run-git.js";

/** A git diff with which `applyPatch` turns `before` into exactly `after`. */
export function makePatch(before: Tree, after: Tree): Buffer {
  return exactPatch(before, after, () => true);
}

/** The same as text, also for files that are not in UTF-8. */
export function makeTextPatch(before: Tree, after: Tree): string {
  return exactPatch(before, after, isUtf8).toString();
}

function exactPatch(before: Tree, after: Tree, isFit: (patch: Buffer) => boolean): Buffer {
  const astray = (patch: Buffer): string[] => changedPaths(applyPatch(before, patch).tree, after);
  const readable = gitDiff(before, after, "");
  try {
    if (isFit(readable) && astray(readable).length === 0) return readable;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  // Some text looks like damage and gets mended, as a lone CRLF may. Binary data is taken as it is.
  const literal = gitDiff(before, after, "* -diff\n");
  const [path] = astray(literal);
  if (path !== undefined) throw new Error(`The patch does not reproduce ${path}.`);
  return literal;
}

function gitDiff(before: Tree, after: Tree, attributes: string): Buffer {
  const scratch = mkdtempSync(join(tmpdir(), "fixbond-diff-"));
  try {
    mkdirSync(join(scratch, "info"));
    writeFileSync(join(scratch, "info/attributes"), attributes);
    let output: Buffer = Buffer.alloc(0);
    for (const step of diffSteps(before, after, ["-M"])) {
      output = outputOf(step, runGit(scratch, step[0], Buffer.concat(step[1]), NO_SETTINGS));
    }
    return output;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
