import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeReadable } from "../make-readable.js";
import { makeVirtual } from "../environment/make-virtual.js";
import type { Interpreter } from "../environment/python-environment.js";
import { HostError } from "../host-error.js";
import { packageRoot } from "../package-root.js";
import type { Program, RunResult, Sandbox } from "../sandbox.js";

/** Runs a real judge and subject, in an environment with no packages so that it needs no network. */
export async function trySandbox(sandbox: Sandbox, interpreter: Interpreter, home: string): Promise<RunResult> {
  const source = readFileSync(join(packageRoot, "sandbox/doctor/trial.py"), "utf8");
  const program = (role: string): Program => ({ args: ["-c", source, role], input: new Uint8Array() });
  const folder = mkdtempSync(join(home, "trial-"));
  try {
    makeVirtual(folder, interpreter);
    makeReadable(folder);
    let flaws: string[] | undefined;
    const result = await sandbox.run({
      environment: { lock: { python: interpreter.version, packages: [] }, folder, interpreter },
      limits: { seconds: 60, memoryMb: 256 },
      judge: program("judge"),
      subject: program("subject"),
      onEvent: (line) => (flaws = JSON.parse(line) as string[]),
    });
    if (flaws?.length === 0 && result.ending.kind === "exited") return result;
    const { ending, output } = result;
    const cause = ending.kind === "fault" ? ending.cause : `${ending.kind}: ${(output.subject || output.judge).trim()}`;
    throw new HostError(
      "TRIAL_FAILED",
      flaws?.length ? `The sandbox is not isolated: ${flaws.join("; ")}.` : `A trial run failed: ${cause}`,
      "Python needs its ctypes module, and for root its files must be readable by everyone. See docs/sandbox.md.",
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
