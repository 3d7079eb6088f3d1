import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Tree } from "../tree/tree.js";
import { NO_SETTINGS } from "./authoring/diff-steps.js";
import { runGit } from "./authoring/run-git.js";

/** The paths that a tree's own .gitignore files match. git runs on a copy of those, so no setting plays a part. */
export function ignoredPaths(tree: Tree): Set<string> {
  const rules = [...tree].filter(([path, { kind }]) => /(^|\/)\.gitignore$/.test(path) && kind !== "link");
  if (rules.length === 0) return new Set();
  const scratch = mkdtempSync(join(tmpdir(), "fixbond-ignore-"));
  try {
    runGit(scratch, ["init", "--quiet", "--template="], undefined, NO_SETTINGS);
    for (const [path, { content }] of rules) {
      mkdirSync(dirname(join(scratch, path)), { recursive: true });
      writeFileSync(join(scratch, path), content);
    }
    // Without the ./, git reads a name that starts with a colon as an instruction.
    const paths = Buffer.from([...tree.keys()].map((path) => `./${path}\0`).join(""));
    const { ok, output, complaint } = runGit(scratch, ["check-ignore", "-z", "--stdin"], paths, NO_SETTINGS);
    // It also fails, but in silence, when nothing matches.
    if (!ok && complaint !== "") throw new Error(`git check-ignore failed: ${complaint}`);
    const matched = output.toString().split("\0").slice(0, -1);
    return new Set(matched.map((path) => path.slice("./".length)));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
