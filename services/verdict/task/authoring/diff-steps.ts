import { changedPaths } from "../../tree/changed-paths.js";
import type { Tree } from "../../tree/tree.js";
import type { GitResult } from "./run-git.js";

const MODES = { file: "100644", executable: "100755", link: "120000" } as const;

export const NO_SETTINGS = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_COUNT: "0",
  GIT_CONFIG_PARAMETERS: undefined,
  GIT_ATTR_NOSYSTEM: "1",
  HOME: undefined,
  XDG_CONFIG_HOME: undefined,
};

export type Step = readonly [args: readonly string[], input: readonly Buffer[]];

/** git commands for an empty folder, where no setting or attribute can shape a diff. The last one prints it. */
export function diffSteps(before: Tree, after: Tree, options: readonly string[]): Step[] {
  const paths = changedPaths(before, after);
  return [
    [["init", "--quiet", "--bare", "--template="], []],
    [
      ["fast-import", "--quiet"],
      [...commitOf("before", before, paths), ...commitOf("after", after, paths)],
    ],
    [["diff-tree", "-p", "--binary", ...options, "before", "after"], []],
  ];
}

export function outputOf([args]: Step, { ok, output, complaint }: GitResult): Buffer {
  // After its first words, a complaint can quote a path of the patch, and this message is logged.
  if (!ok) throw new Error(`git ${args[0]} failed: ${/^[\w ]*/.exec(complaint)?.[0]}`);
  return output;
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
