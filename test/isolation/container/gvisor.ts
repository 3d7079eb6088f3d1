import { beforeAll, expect, test } from "vitest";
import { openContainer } from "../../../sandbox/container/open-container.js";
import { trySandbox } from "../../../sandbox/doctor/try-sandbox.js";
import { findInterpreter } from "../../../sandbox/environment/find-interpreter.js";
import type { Sandbox } from "../../../sandbox/sandbox.js";
import { program, type Runner, runnerOn } from "../../sandbox/trial.js";
import type { Opened } from "../suite/back-end.js";
import { EXITED, outlive } from "../suite/programs.js";
import { unseenBySubject } from "../suite/secrecy.js";
import { judge, source } from "../suite/verdicts.js";
import { socket } from "./back-end.js";

/** gVisor answers system calls itself, and so differs from Linux in too many details for the whole suite. */
export function gvisor({ home }: Opened): void {
  let sandbox: Sandbox;
  let runner: Runner;
  beforeAll(async () => {
    sandbox = await openContainer(home, { settings: { socket, runtime: "runsc" } });
    runner = await runnerOn(sandbox, home);
  });
  const run: Runner = (trial) => runner(trial);

  test("the doctor's trial finds no flaw", async () => {
    expect(sandbox.description.runtime).toBe("runsc");
    expect((await trySandbox(sandbox, await findInterpreter(), home)).ending).toEqual(EXITED);
  });

  // It also sees the three that its own launcher relays between.
  unseenBySubject(run, false, [4]);

  test("the last words of a subject reach its judge", async () => {
    const outcome = await run({ judge: outlive, subject: program("converse", "crash") });
    expect(outcome).toMatchObject({ ending: EXITED, events: ["heard 'bye', then status 0"] });
  });

  test("the memory limit kills the whole container, which is a fault", async () => {
    const { ending } = await run({
      judge: outlive,
      subject: program("consume", "memory", "400", "wait"),
      memoryMb: 200,
    });
    expect(ending).toEqual({ kind: "fault", cause: expect.stringContaining("killed") });
  });

  test("a right patch passes", async () => {
    expect(await judge(sandbox, source("searching"))).toMatchObject({ verdict: "PASS" });
  });
}
