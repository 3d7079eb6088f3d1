import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";

export const CLI = join(packageRoot, "dist/cli.js");

/** A folder that lasts for one test, with a data folder inside it, and the built command to run there. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), "fixbond-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const home = join(folder, "home");
  const env = { ...process.env, FIXBOND_HOME: home };
  return {
    folder,
    home,
    env,
    save(name: string, content: string | Uint8Array): string {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
    fixbond(args: string[], input: string | Uint8Array = "") {
      return spawnSync(process.execPath, [CLI, ...args], { cwd: folder, env, input, encoding: "utf8" });
    },
  };
}
