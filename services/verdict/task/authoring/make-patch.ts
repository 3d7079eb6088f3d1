import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { applyPatch } from "../../patch/apply-patch.js";
import { changedPaths } from "../../tree/changed-paths.js";
import type { Tree } from "../../tree/tree.js";
import { runGit } from "./run-git.js";

const MODES = { file: "100644", executable: "100755", link: "120000" } as const;

const NO_SETTINGS = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_COUNT: "0",
  GIT_CONFIG_PARAMETERS: undefined,
  GIT_ATTR_NOSYSTEM: "1",
  HOME: undefined,
  XDG_CONFIG_HOME: undefined,
};

/** A git diff that turns `before` into `after`. It is made in an empty repository, where no setting can shape it. */
export function makePatch(before: Tree, after: Tree): Buffer {
  const paths = changedPaths(before, after);
  const scratch = mkdtempSync(join(tmpdir(), "fixbond-diff-"));
  try {
    const git = (args: readonly string[], input?: Buffer): Buffer => {
      const { ok, output, complaint } = runGit(scratch, args, input, NO_SETTINGS);
      if (!ok) throw new Error(`git ${args[0]} failed: ${complaint}`);
      return output;
    };
    git(["init", "--quiet", "--bare", "--template="]);
    git(
      ["fast-import", "--quiet"],
      Buffer.concat([...commitOf("before", before, paths), ...commitOf("after", after, paths)]),
    );
    const patch = git(["diff-tree", "-p", "--binary", "-M", "before", "after"]);
    const [astray] = changedPaths(applyPatch(before, patch).tree, after);
    if (astray !== undefined) throw new Error(`The reference patch does not reproduce ${astray}.`);
    return patch;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** In the language of `git fast-import`. */
function commitOf(branch: string, tree: Tree, paths: readonly string[]): Buffer[] {
  const files = paths.flatMap((path) => {
    const entry = tree.get(path);
    if (!entry) return [];
    const name = path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
    return [Buffer.from(`M ${MODES[entry.kind]} inline "${name}"\ndata ${entry.content.length}\n`), entry.content];
  });
  return [Buffer.from(`commit refs/heads/${branch}\ncommitter <> 0 +0000\ndata 0\n`), ...files, Buffer.from("\n")];
}
