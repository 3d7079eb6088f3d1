import { Refusal } from "../diagnostic.js";
import { changedPaths } from "../tree/changed-paths.js";
import { folderOf } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import { makePatch } from "./authoring/make-patch.js";
import { ignoredPaths } from "./ignored-paths.js";
import type { OpenedDownload } from "./read-download.js";

/** What an editable install and a coverage run leave in a repo. No fix adds them. */
const BY_PRODUCT = /(^|\/)([^/]+\.egg-info\/|\.coverage(\.[^/]+\.\d+\.\w+)?$)/;

/** The agent's edits to a download's repo/ as a patch, and the new files that .gitignore kept out of it. */
export function patchOfDownload(download: OpenedDownload): { patch: Buffer; ignored: string[] } {
  const { repo } = download;
  const edited = new Map([...download.edited()].filter(([path]) => repo.has(path) || !BY_PRODUCT.test(path)));
  const ignored = ignoredAdditions(repo, edited);
  for (const path of ignored) edited.delete(path);
  if (changedPaths(repo, edited).length > 0) return { patch: makePatch(repo, edited), ignored };
  const but = ignored.length > 0 ? `, but for files that .gitignore keeps out, such as ${ignored[0]}` : "";
  throw new Refusal("PATCH_EMPTY", `Nothing in the download's repo/ has been edited${but}.`, {
    hint: "Make your fix in repo/ of the unpacked download, or name a patch file.",
  });
}

/** A folder in which the base has ignored files is source all the same, as a package named build/ may be. */
function ignoredAdditions(base: Tree, edited: Tree): string[] {
  const ignored = [...ignoredPaths(edited)];
  const source = new Set(ignored.filter((path) => base.has(path) && path.includes("/")).map(folderOf));
  return ignored.filter((path) => !base.has(path) && !source.has(folderOf(path)));
}
