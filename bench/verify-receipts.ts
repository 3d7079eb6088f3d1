import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../sandbox/package-root.js";

const CLI = join(packageRoot, "dist/cli.js");
const TASK = join(packageRoot, "examples/billsplit");
const USELESS_PATCH = "--- /dev/null\n+++ b/NOTES.txt\n@@ -0,0 +1 @@\n+Looked into it.\n";

/** Has `fixbond check` write a PASS and a FAIL receipt into `folder`, with the user's own data folder and keys. */
export function issueReceipts(folder: string): { root: string; paths: string[] } {
  const paths = [join(TASK, "reference.patch"), "-"].map((patch, index) => {
    const path = join(folder, `${index}.json`);
    const { stderr } = spawnSync(process.execPath, [CLI, "check", TASK, patch, "--out", path], {
      input: USELESS_PATCH,
      encoding: "utf8",
    });
    if (!existsSync(path)) throw new Error(`fixbond check issued no receipt:\n${stderr}`);
    return path;
  });
  return { root: execFileSync(process.execPath, [CLI, "keys", "root"], { encoding: "utf8" }).trim(), paths };
}
