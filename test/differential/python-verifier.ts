import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packageRoot } from "../../sandbox/package-root.js";
import type { Trial } from "./trial.js";

export const PYTHON = join(packageRoot, ".venv/bin/python");
export const PYTHON_PATH = { PYTHONPATH: join(packageRoot, "verifier-py") };

/** Starts the Python verifier. Results come back in the order in which trials were sent. */
export function startPythonVerifier() {
  const child = spawn(PYTHON, [join(packageRoot, "test/differential/verify_lines.py")], {
    env: { ...process.env, ...PYTHON_PATH },
    stdio: ["pipe", "pipe", "inherit"],
  });
  // If Python dies, `receive` says so at the trial that caused it.
  child.stdin.on("error", () => child.stdin.destroy());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    send({ root, receipt, keys, patch, decision, errata, expect }: Trial): void {
      const [receipt64, keys64, patch64, decision64, errata64] = [receipt, keys, patch, decision, errata].map((file) =>
        file?.toString("base64"),
      );
      const trial = {
        root,
        receipt: receipt64,
        keys: keys64,
        patch: patch64,
        decision: decision64,
        errata: errata64,
        expect,
      };
      child.stdin.write(`${JSON.stringify(trial)}\n`);
    },
    async receive(trialName: string): Promise<Record<string, unknown>> {
      const line = await lines.next();
      if (line.done) throw new Error(`The Python verifier crashed on ${trialName}`);
      return JSON.parse(line.value);
    },
    stop: () => child.kill(),
  };
}
