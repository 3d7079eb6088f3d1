import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageRoot } from "../../sandbox/package-root.js";

export interface RunningCheck {
  readonly pid: number;
  /** Rejects on any verdict but PASS. */
  readonly passed: Promise<unknown>;
}

/** Checks a task's reference with the built command. */
export function startCheck(task: string, home: string): RunningCheck {
  const args = [join(packageRoot, "dist/cli.js"), "check", task, join(task, "reference.patch")];
  // Building an environment needs the index settings. After that it gets as few variables as plain pytest does.
  const variables = existsSync(join(home, "environments")) ? { PATH: process.env.PATH } : process.env;
  const env = { ...variables, FIXBOND_HOME: home, FIXBOND_STRENGTH_SECONDS: "0" };
  const passed = promisify(execFile)(process.execPath, args, { env });
  return { pid: passed.child.pid ?? NaN, passed };
}
