import { foldersAbove } from "../tree/paths.js";
import type { Entry, Tree } from "../tree/tree.js";
import { isGitFolder } from "./check-path.js";
import type { FileChange } from "./file-change.js";
import { newContent, type Progress } from "./new-content.js";
import { patchRefusal, type Place, quoted } from "./patch-refusal.js";
import { mayCreate, type Paths } from "./path-finder.js";

/** The tree as the patch has changed it so far. */
export class Workspace {
  readonly tree: Map<string, Entry>;
  /** What the current commit has replaced. In a git diff, a copy is of the file as it was before the commit. */
  readonly #replaced = new Map<string, Entry | undefined>();
  #commit = -1;

  constructor(base: Tree) {
    this.tree = new Map(base);
  }

  apply(change: FileChange, { from, to }: Paths, progress: Progress): void {
    if (change.commit !== this.#commit) this.#replaced.clear();
    this.#commit = change.commit;
    const { action } = change;
    const place = { line: change.line, path: to };
    const before = (action === "copy" ? this.#replaced.get(from) : undefined) ?? this.tree.get(from);
    if (!before && !mayCreate(change)) throw this.#missing({ line: change.line, path: from });
    if ((action === "create" || from !== to) && this.tree.has(to)) {
      throw patchRefusal("PATCH_DOES_NOT_APPLY", place, "the patch creates this file, but it exists");
    }
    checkKinds(change, before, place);

    const content = newContent(before?.content ?? Buffer.alloc(0), change, to, progress);
    if (action === "delete" && content.length > 0) {
      throw patchRefusal("PATCH_DOES_NOT_APPLY", place, "the patch deletes this file, but not all of its lines");
    }
    const kind = change.newKind ?? before?.kind ?? "file";
    const isDeleted = action === "delete" || (change.newIsEpoch && content.length === 0);
    if (kind === "link" && !isDeleted) checkTarget(content, place);
    if (action === "rename") this.#put(from, undefined);
    this.#put(to, isDeleted ? undefined : { kind, content });
  }

  #put(path: string, entry: Entry | undefined): void {
    if (!this.#replaced.has(path)) this.#replaced.set(path, this.tree.get(path));
    if (entry) this.tree.set(path, entry);
    else this.tree.delete(path);
  }

  #missing(place: { line: number; path: string }): Error {
    const link = foldersAbove(place.path).find((folder) => this.tree.get(folder)?.kind === "link");
    return link === undefined
      ? patchRefusal("PATCH_DOES_NOT_APPLY", place, "the repo has no such file")
      : patchRefusal("PATCH_UNSAFE_PATH", place, `the path goes through the link ${link}`);
  }
}

function checkKinds({ oldKind, newKind, hunks, binary }: FileChange, before: Entry | undefined, place: Place): void {
  if (!before) return;
  const isLink = before.kind === "link";
  if (isLink && oldKind !== "link" && (hunks.length > 0 || binary || newKind)) {
    throw patchRefusal("PATCH_UNSAFE_PATH", place, "this is a link, and the patch would write through it");
  }
  if ([oldKind, newKind].some((kind) => kind !== undefined && (kind === "link") !== isLink)) {
    throw patchRefusal("PATCH_DOES_NOT_APPLY", place, `the patch's mode does not fit a ${isLink ? "link" : "file"}`);
  }
}

/** Where a link leads is checked once the tree is complete. */
function checkTarget(target: Buffer, place: Place): void {
  const text = target.toString();
  if (/\p{Cc}/u.test(text) || text.split("/").some(isGitFolder)) {
    throw patchRefusal("PATCH_UNSAFE_LINK", place, `a link may not point to ${quoted(target.toString("latin1"))}`);
  }
}
