import type { Applied } from "./apply-hunks.js";
import { isBlobId } from "./blob-id.js";
import type { FileChange } from "./file-change.js";
import { patchRefusal } from "./patch-refusal.js";
import { newSide, oldSide } from "./place-hunk.js";
import { isBlank } from "./trim.js";

const USUAL_CONTEXT = 3;

/** What the rest of the patch shows about whoever wrote it. */
export interface Author {
  /** Whether index lines name the files' real content, or are made up. Undefined while only new files were seen. */
  readonly hashesAreReal: boolean | undefined;
  /** Another hunk, which is certainly whole, was miscounted. */
  readonly miscounts: boolean;
}

/** When the input ends with a hunk, tells a patch that was cut short from one that is only miscounted. */
export function checkComplete(change: FileChange, applied: Applied, author: Author, path: string): void {
  const hunk = change.hunks.at(-1);
  const last = hunk?.lines.at(-1);
  if (!hunk || !last || hunk.ending === "closed" || isBlobId(change.newHash, applied.content)) return;
  const refuse = (cause: string): Error => patchRefusal("PATCH_TRUNCATED", { line: last.line, path }, cause);

  const isNamed = change.newHash !== undefined && change.action !== "delete";
  const resultIsWrong = isNamed && author.hashesAreReal !== false;
  const stopsInAddition = hunk.ending === "mid-line" && last.sign === "+" && !last.unterminated;
  if (resultIsWrong && stopsInAddition) {
    throw refuse("the patch stops in the middle of a line, and the result is not the one that its index line names");
  }

  const lackingOld = (hunk.stated?.oldCount ?? 0) - oldSide(hunk).length;
  const lackingNew = (hunk.stated?.newCount ?? 0) - newSide(hunk).length;
  const { linesAfter } = applied;
  // Cutting a true diff cannot give such counts.
  if (lackingOld < 0 || lackingNew < 0 || lackingOld + lackingNew === 0 || lackingOld > linesAfter.length) return;
  // Trimming the text takes blank context off its end.
  if (lackingOld === lackingNew && linesAfter.slice(0, lackingOld).every(isBlank)) return;

  const leading = hunk.lines.findIndex(({ sign }) => sign !== " ");
  const trailing = hunk.lines.length - 1 - hunk.lines.findLastIndex(({ sign }) => sign !== " ");
  const onlyContextIsLacking =
    lackingOld === lackingNew &&
    lackingOld < linesAfter.length &&
    trailing + lackingOld <= Math.max(leading, USUAL_CONTEXT);
  const endsAsHunksDo = trailing >= Math.min(Math.max(leading, 1), USUAL_CONTEXT);
  const looksWhole = onlyContextIsLacking || endsAsHunksDo || (author.miscounts && !stopsInAddition);
  if (leading === -1 || resultIsWrong || !looksWhole) {
    throw refuse(
      `the patch ends here, ${lackingOld} old and ${lackingNew} new lines short of what its last hunk states`,
    );
  }
}
