import { applyBinary } from "./apply-binary.js";
import { applyHunks } from "./apply-hunks.js";
import { isBlobId } from "./blob-id.js";
import { checkComplete } from "./check-complete.js";
import type { FileChange } from "./file-change.js";
import type { Budget } from "./limits.js";
import { patchRefusal } from "./patch-refusal.js";
import { mayCreate } from "./path-finder.js";
import type { Repairs } from "./repairs.js";

/** What the changes of one patch share while they are applied. */
export interface Progress {
  readonly repairs: Repairs;
  readonly budget: Budget;
  readonly miscounts: boolean;
  hashesAreReal: boolean | undefined;
}

/** A file's content after a change. It is empty when the file is deleted. */
export function newContent(before: Buffer, change: FileChange, path: string, progress: Progress): Buffer {
  const { action, binary, hunks, oldHash } = change;
  const place = { line: change.line, path };
  if (action !== "delete" && !binary && hunks.length === 0) return before;
  progress.budget.step(before.length / 64);
  const isKnownBase = isBlobId(oldHash, before);

  if (hunks.length > 0) {
    if (mayCreate(change) && before.length > 0 && !isKnownBase) {
      throw patchRefusal("PATCH_AMBIGUOUS", place, "the hunk reads as a whole new file, but the file exists");
    }
    if (oldHash !== undefined && action !== "create") progress.hashesAreReal = isKnownBase;
    const applied = applyHunks(before, change, path, progress.repairs, progress.budget);
    checkComplete(change, applied, progress, path);
    return applied.content;
  }

  if (binary === "omitted" && action !== "delete") {
    throw patchRefusal("PATCH_CONTENT_MISSING", place, "the file is binary, and the diff was made without --binary");
  }
  // There is no context to compare here, so the index line has to vouch for the old content.
  if (action !== "create" && oldHash !== undefined && !isKnownBase) {
    throw patchRefusal("PATCH_DOES_NOT_APPLY", place, "the file's content is not what the patch was made from");
  }
  if (binary === undefined || binary === "omitted" || action === "delete") return Buffer.alloc(0);
  const after = applyBinary(before, binary, progress.budget);
  if (after && (change.newHash === undefined || isBlobId(change.newHash, after))) return after;
  throw patchRefusal("PATCH_MALFORMED", place, "the binary data is damaged or cut short");
}
