import { Refusal } from "../diagnostic.js";
import { changedPaths } from "../tree/changed-paths.js";
import { makePatch } from "./authoring/make-patch.js";
import { type OpenedDownload, readDownload } from "./read-download.js";

/** What an editable install and a coverage run leave in a repo. No fix adds them. */
const BY_PRODUCT = /(^|\/)([^/]+\.egg-info\/|\.coverage(\.[^/]+\.\d+\.\w+)?$)/;

/** The agent's edits to repo/ in an unpacked download, as a patch. */
export function patchOfDownload(folder: string): Uint8Array {
  return patchOfEdits(readDownload(folder));
}

export function patchOfEdits(download: OpenedDownload): Buffer {
  const { repo } = download;
  const edited = new Map([...download.edited()].filter(([path]) => repo.has(path) || !BY_PRODUCT.test(path)));
  if (changedPaths(repo, edited).length > 0) return makePatch(repo, edited);
  throw new Refusal("PATCH_EMPTY", "Nothing in the download's repo/ has been edited.", {
    hint: "Make your fix in repo/ of the unpacked download, or name a patch file.",
  });
}
