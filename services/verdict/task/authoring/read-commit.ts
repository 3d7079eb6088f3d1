import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { Refusal } from "../../diagnostic.js";
import { checkTree } from "../../tree/check-tree.js";
import { checkTreeSize } from "../../tree/limits.js";
import { withoutLitter } from "../../tree/litter.js";
import type { Entry, Tree } from "../../tree/tree.js";
import { runGit } from "./run-git.js";

export interface Snapshot {
  readonly tree: Tree;
  /** The commit that each submodule is at. */
  readonly submodules: ReadonlyMap<string, string>;
}

export interface Commit {
  readonly message: string;
  /** The first parent. */
  readonly before: Snapshot;
  readonly after: Snapshot;
  /** The last tag that the parent descends from. */
  readonly lastTag: string | undefined;
}

/** Reads a commit and its parent from git's objects, so that attributes, filters and the work tree play no part. */
export function readCommit(repo: string, revision: string): Commit {
  const id = resolveCommit(repo, revision);
  const object = readObjects(repo, ["cat-file", "commit", id]);
  const divider = object.indexOf("\n\n");
  const headers = object.toString("latin1", 0, divider === -1 ? undefined : divider);
  const parent = /^parent ([0-9a-f]+)$/m.exec(headers)?.[1];
  if (parent === undefined) {
    throw new Refusal("COMMIT_HAS_NO_PARENT", `${revision} is a root commit, so there is no buggy code before it.`, {
      hint: "Name the commit that fixes the bug.",
    });
  }
  const message = divider === -1 ? Buffer.alloc(0) : object.subarray(divider + 2);
  const tag = runGit(repo, ["describe", "--tags", "--abbrev=0", "--match=*[0-9]*", parent]);
  return {
    message: message.toString(isUtf8(message) ? "utf8" : "latin1"),
    before: readSnapshot(repo, parent),
    after: readSnapshot(repo, id),
    lastTag: tag.ok ? tag.output.toString().trim() : undefined,
  };
}

function resolveCommit(repo: string, revision: string): string {
  const found = existsSync(repo) ? runGit(repo, ["rev-parse", "--git-dir"]) : undefined;
  if (!found?.ok) {
    const cause = found ? found.complaint : "there is no such folder";
    throw new Refusal("REPO_NOT_FOUND", `${repo} cannot be read as a git repository: ${cause}.`, {
      hint: "Name the top folder of a clone on this machine. For a URL, run `git clone` first.",
      path: repo,
    });
  }
  const { ok, output } = runGit(repo, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  const id = output.toString().trim();
  if (ok && /^[0-9a-f]+$/.test(id)) return id;
  throw new Refusal("COMMIT_NOT_FOUND", `${revision} does not name one commit of ${repo}.`, {
    hint: "Look it up with `git log`, and fetch it if the clone lacks it.",
  });
}

function readObjects(repo: string, args: readonly string[], input?: Buffer): Buffer {
  const { ok, output, complaint } = runGit(repo, args, input);
  if (!ok) throw incomplete(repo, complaint);
  return output;
}

function incomplete(repo: string, cause: string): Refusal {
  return new Refusal("REPO_INCOMPLETE", `${repo} lacks part of the commit or of its parent: ${cause}.`, {
    hint: "Use a full clone: one made without --depth and --filter.",
    path: repo,
  });
}

function readSnapshot(repo: string, commit: string): Snapshot {
  const what = `commit ${commit.slice(0, 7)}`;
  const listing = readObjects(repo, ["ls-tree", "-r", "-z", "--long", "--full-tree", commit]);
  if (!isUtf8(listing)) {
    throw new Refusal("TREE_PATH_INVALID", `In ${what}, a file's name is not UTF-8.`, { hint: "Rename it." });
  }
  const records = [...listing.toString().matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]+)\0/g)].map(
    ([, mode = "", type, id = "", size, path = ""]) => ({ mode, type, id, size: Number(size), path }),
  );
  const blobs = records.filter(({ type }) => type === "blob");
  checkTreeSize(
    blobs.length,
    blobs.reduce((sum, { size }) => sum + (size || 0), 0),
    what,
  );

  const contents = readObjects(repo, ["cat-file", "--batch"], Buffer.from(blobs.map(({ id }) => `${id}\n`).join("")));
  const files = new Map<string, Entry>();
  let at = 0;
  for (const { mode, id, size, path } of blobs) {
    const start = contents.indexOf("\n", at) + 1;
    if (contents.toString("latin1", at, start) !== `${id} blob ${size}\n`) throw incomplete(repo, `${path} is missing`);
    const kind = mode === "120000" ? "link" : mode === "100755" ? "executable" : "file";
    files.set(path, { kind, content: contents.subarray(start, start + size) });
    at = start + size + 1;
  }
  const tree = withoutLitter(files);
  checkTree(tree, what);
  return {
    tree,
    submodules: new Map(records.filter(({ type }) => type === "commit").map(({ path, id }) => [path, id])),
  };
}
