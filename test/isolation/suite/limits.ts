import { expect, test } from "vitest";
import { ALLOWANCES } from "../../../sandbox/allowances.js";
import { program, type Runner } from "../../sandbox/trial.js";
import { EXITED, outlive } from "./programs.js";

export function limits(run: Runner, short = false, forked = false): void {
  const consume = (memoryMb: number, ...args: string[]) =>
    run({ judge: outlive, subject: program("consume", ...args), memoryMb });

  test("stop a run that takes too long", async () => {
    const subject = program("converse", "linger");
    expect((await run({ judge: outlive, subject, seconds: 0.5 })).ending).toEqual({ kind: "time_limit" });
  });

  test("stop memory held in one process", async () => {
    expect((await consume(64, "memory", "300", "wait")).ending).toEqual({ kind: "memory_limit" });
  });

  if (short) return;

  test.each([
    ["several small processes", ["memory_in_children", "6", "40"]],
    ["files", ["disk", "/tmp", "wait"]],
  ])("stop memory held in %s", async (_, args) => {
    expect((await consume(128, ...args)).ending).toEqual({ kind: "memory_limit" });
  });

  test("report the peak memory of a program that stays within them", async () => {
    const { ending, peakMemoryMb } = await consume(256, "memory", "100");
    expect(ending).toEqual(EXITED);
    expect(peakMemoryMb).toBeGreaterThan(100);
    expect(peakMemoryMb).toBeLessThan(150);
  });

  test("count memory that forked processes share only once", async () => {
    expect((await consume(128, "shared_memory", "6", "50")).ending).toEqual(EXITED);
  });

  test("stop the subject's forks and leave the judge its own", async () => {
    const { ending, output, events } = await consume(1024, "processes");
    expect({ ending, events }).toEqual({ ending: EXITED, events: ["heard '', then status 0"] });
    const [error, count] = output.subject.split(" ");
    expect(error).toBe("EAGAIN");
    // The sandbox's own processes and the first Python count too.
    expect(ALLOWANCES.processes - Number(count)).toBeOneOf(forked ? [4, 5] : [2, 3]);
  });

  test("stop a process that opens too many files", async () => {
    // The subject starts with five.
    expect((await consume(256, "open_files")).output.subject).toBe(`EMFILE ${ALLOWANCES.openFiles - 5}\n`);
  });

  test.each([
    ["/tmp", ALLOWANCES.sharedDisk],
    ["/dev/shm", ALLOWANCES.privateDisk],
  ])("stop writes to %s by size and by number of files", async (folder, { megabytes, files }) => {
    expect((await consume(1024, "disk", folder)).output.subject).toBe(`ENOSPC ${megabytes}\n`);
    const [error, count] = (await consume(1024, "files", folder)).output.subject.split(" ");
    expect(error).toBe("ENOSPC");
    expect(Number(count)).toBeLessThan(files);
  });
}
