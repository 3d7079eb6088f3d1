import type { Diagnostic } from "../diagnostic.js";
import { changedPaths } from "../tree/changed-paths.js";
import { findFlaw } from "../tree/find-flaw.js";
import { checkTreeSize } from "../tree/limits.js";
import { environmentFolders, isLitterName } from "../tree/litter.js";
import { foldersAbove, foldersOf } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import { decodePatch } from "./decode-patch.js";
import { Budget } from "./limits.js";
import { parsePatch } from "./parse-patch.js";
import { patchRefusal } from "./patch-refusal.js";
import { PathFinder } from "./path-finder.js";
import { Repairs } from "./repairs.js";
import { Workspace } from "./workspace.js";

/** Applies a patch whole, in memory, or throws a `Refusal`. `base` is never changed. */
export function applyPatch(base: Tree, bytes: Uint8Array): { tree: Tree; repairs: readonly Diagnostic[] } {
  const [repairs, budget] = [new Repairs(), new Budget()];
  const changes = parsePatch(decodePatch(bytes, repairs), repairs);
  const miscounts = changes.some(({ hunks }) => hunks.some((hunk) => hunk.ending === "closed" && !hunk.countsAreRight));
  const progress = { repairs, budget, miscounts, hashesAreReal: undefined };

  const finder = new PathFinder(base, changes, repairs, budget);
  const workspace = new Workspace(base);
  const lineOf = new Map<string, number>();
  for (const change of changes) {
    const paths = finder.find(change, workspace.tree);
    // A tree never holds litter. That also keeps out compiled files, which Python could run in place of the source.
    if (paths.to.split("/").some(isLitterName)) {
      repairs.note("PATCH_LITTER_IGNORED", { line: change.line, path: paths.to });
      if (change.action === "rename") workspace.tree.delete(paths.from);
      continue;
    }
    workspace.apply(change, paths, progress);
    lineOf.set(paths.to, change.line);
  }

  const tree = withoutEnvironments(workspace.tree, base, lineOf, repairs);
  checkResult(tree, lineOf);
  if (changedPaths(base, tree).length === 0) throw patchRefusal("PATCH_EMPTY", {}, "the patch changes nothing");
  return { tree, repairs: repairs.list() };
}

function withoutEnvironments(tree: Tree, base: Tree, lineOf: ReadonlyMap<string, number>, repairs: Repairs): Tree {
  const environments = environmentFolders(tree.keys());
  if (environments.size === 0) return tree;
  const ownFolders = foldersOf(base.keys());
  for (const folder of environments) {
    const path = `${folder}/pyvenv.cfg`;
    const place = { line: lineOf.get(path), path };
    if (ownFolders.has(folder)) {
      throw patchRefusal("PATCH_UNSAFE_PATH", place, `this would turn ${folder} into a virtual environment`);
    }
    repairs.note("PATCH_LITTER_IGNORED", place);
  }
  return new Map([...tree].filter(([path]) => !foldersAbove(path).some((folder) => environments.has(folder))));
}

/** Checked on the finished tree, because one change can alter where another's link leads. */
function checkResult(tree: Tree, lineOf: ReadonlyMap<string, number>): void {
  const bytes = [...tree.values()].reduce((sum, { content }) => sum + content.length, 0);
  checkTreeSize(tree.size, bytes, "The patched repo");
  const flaw = findFlaw(tree);
  if (!flaw) return;
  const line = lineOf.get(flaw.path) ?? [...lineOf].find(([path]) => path.startsWith(`${flaw.path}/`))?.[1];
  const code =
    flaw.kind === "link" ? "PATCH_UNSAFE_LINK" : flaw.kind === "clash" ? "PATCH_DOES_NOT_APPLY" : "PATCH_UNSAFE_PATH";
  throw patchRefusal(code, { line, path: flaw.path }, `after the patch, it ${flaw.cause}`);
}
