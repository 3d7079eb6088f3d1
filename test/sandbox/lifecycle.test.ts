import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ALLOWANCES } from "../../sandbox/allowances.js";
import { findCgroups } from "../../sandbox/bubblewrap/cgroups/find-cgroups.js";
import { findInterpreter } from "../../sandbox/environment/find-interpreter.js";
import { openSandbox } from "../../sandbox/open-sandbox.js";
import { withLock } from "../../sandbox/with-lock.js";
import { ordinaryUser } from "../support/ordinary-user.js";
import { bundleDriver, driverInput } from "./bundle-driver.js";
import { openRunner, program, type Runner } from "./trial.js";

const home = mkdtempSync(join(tmpdir(), "fixbond-test-"));
const user = ordinaryUser();
const driver = bundleDriver(user);
let run: Runner;
beforeAll(async () => void (run = await openRunner(home)));
afterAll(() => {
  rmSync(home, { recursive: true });
  user.remove();
});

function procFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The processes that have a test's own random marker on their command line. */
function marked(marker: string): number[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && procFile(name, "cmdline").includes(marker))
    .map(Number);
}

const parentOf = (pid: number): number => Number(/^PPid:\s+(\d+)/m.exec(procFile(pid, "status"))![1]);

/** From a program's first Python process up: that, its sandbox's process 1, the monitor, the supervisor, the outer. */
function lineage(marker: string): number[] {
  const pythons = marked(marker).filter((pid) => procFile(pid, "cmdline").startsWith("/env/bin/python"));
  const chain = [pythons.find((pid) => !pythons.includes(parentOf(pid)))!];
  while (chain.length < 5) chain.push(parentOf(chain.at(-1)!));
  return chain;
}

async function cgroupsOf(pid: number): Promise<string[]> {
  const parents = await findCgroups();
  const names = parents ? [parents.memory, parents.pids].flatMap((folder) => readdirSync(folder)) : [];
  return names.filter((name) => new RegExp(`^fixbond-\\d+-${pid}-`).test(name));
}

function stubborn(marker: string, then = "wait") {
  return {
    judge: program("converse", "announce", `${marker}-judge`, then),
    subject: program("converse", "linger", `${marker}-subject`),
  };
}

describe("how a run ends", () => {
  test("with the judge's status, its whole lines and its output", async () => {
    expect(await run({ judge: program("converse", "leave", "7") })).toMatchObject({
      ending: { kind: "exited", status: 7 },
      events: ["één", "two"],
      output: { judge: "to output\nto error\n", subject: "" },
    });
  });

  test("a program that runs alone cannot turn its own death into a fault", async () => {
    expect((await run({ judge: program("converse", "self_kill") })).ending).toEqual({ kind: "exited", status: 137 });
  });

  test("a program that runs alone has the subject's memory limit, and a judge has more", async () => {
    const judge = program("consume", "memory", "200");
    expect((await run({ judge, memoryMb: 64 })).ending).toEqual({ kind: "memory_limit" });
    const paired = await run({ judge, subject: program("converse", "linger"), memoryMb: 64 });
    expect(paired.ending).toEqual({ kind: "exited", status: 0 });
  });

  test("too much output is cut to its end, and too many events end the run", async () => {
    const { ending, output } = await run({ judge: program("consume", "output") });
    expect(ending).toEqual({ kind: "exited", status: 0 });
    expect(output.judge).toBe("the end\n".padStart(ALLOWANCES.outputBytes, "x"));
    const flood = await run({ judge: program("consume", "events") });
    expect(flood).toMatchObject({ ending: { kind: "output_limit" }, events: ["first"] });
  });

  test("a time limit that passes before the sandbox is up is still a time limit", async () => {
    expect((await run({ ...stubborn(randomUUID()), seconds: 0.001 })).ending).toEqual({ kind: "time_limit" });
  });

  test.each([
    ["is missing", () => join(home, "missing"), /the sandbox failed: .*missing/],
    ["has no interpreter", () => user.copyIn(join(import.meta.dirname, "programs")), /did not start: .*python/],
  ])("an environment that %s is a fault", async (_, folder, cause) => {
    const interpreter = await findInterpreter();
    const environment = { lock: { python: interpreter.version, packages: [] }, folder: folder(), interpreter };
    const { ending } = await run({ ...stubborn(randomUUID()), environment });
    expect(ending).toEqual({ kind: "fault", cause: expect.stringMatching(cause) });
  });

  test.each([
    ["the judge", "judge", 0],
    ["the judge's monitor", "judge", 2],
    ["the supervisor", "judge", 3],
    ["the outer sandbox", "judge", 4],
    ["the subject's monitor", "subject", 2],
  ])("killing %s from outside is a fault", async (_, role, depth) => {
    const marker = randomUUID();
    const onEvent = () => void process.kill(lineage(`${marker}-${role}`)[depth]!, "SIGKILL");
    const { ending } = await run({ ...stubborn(marker), onEvent });
    expect(ending).toEqual({ kind: "fault", cause: expect.stringContaining("killed from outside") });
    await expect.poll(() => marked(marker), { timeout: 60_000 }).toEqual([]);
  });

  test("runs at the same time do not meet", async () => {
    const words = ["a", "b", "c", "d", "e", "f"];
    const share = (word: string) => ({ ...program("converse", "share"), input: Buffer.from(word) });
    const outcomes = await Promise.all(
      words.map((word) => run({ judge: program("converse", "collect"), subject: share(word) })),
    );
    expect(outcomes.map(({ events }) => events[0])).toEqual(words);
  });

  test.each(["container", "microvm"] as const)("the %s back end is refused, not replaced", async (name) => {
    await expect(openSandbox(name, home)).rejects.toMatchObject({ name: "HostError", code: "SANDBOX_UNAVAILABLE" });
  });
});

describe("nothing is left", () => {
  const files = () => readdirSync(home, { recursive: true }).sort();

  test("after the judge ends before its subject", async () => {
    const marker = randomUUID();
    await run({ judge: program("converse", "digest") });
    const before = { files: files(), descriptors: readdirSync("/proc/self/fd") };
    expect((await run(stubborn(marker, "exit"))).ending).toEqual({ kind: "exited", status: 0 });
    expect([marked(marker), await cgroupsOf(process.pid)]).toEqual([[], []]);
    expect({ files: files(), descriptors: readdirSync("/proc/self/fd") }).toEqual(before);
  });

  test("after an abort", async () => {
    const marker = randomUUID();
    const controller = new AbortController();
    const onEvent = () => controller.abort("enough");
    await expect(run({ ...stubborn(marker), onEvent, signal: controller.signal })).rejects.toBe("enough");
    expect([marked(marker), await cgroupsOf(process.pid)]).toEqual([[], []]);
  });

  test("after the listener throws", async () => {
    const marker = randomUUID();
    const onEvent = () => JSON.parse("not JSON");
    await expect(run({ ...stubborn(marker), onEvent })).rejects.toThrow(SyntaxError);
    expect([marked(marker), await cgroupsOf(process.pid)]).toEqual([[], []]);
  });

  async function startDriver(marker: string) {
    const child = spawn(process.execPath, [driver, "run", home], { detached: true });
    child.stdin.end(driverInput(stubborn(marker)));
    expect(String(await once(child.stderr, "data"))).toBe("ready\n");
    expect(marked(marker)).not.toEqual([]);
    return child;
  }

  test("after Ctrl-C", async () => {
    const marker = randomUUID();
    const child = await startDriver(marker);
    // A terminal signals the whole process group.
    process.kill(-child.pid!, "SIGINT");
    expect(await text(child.stdout)).toBe('"interrupted"\n');
    expect([marked(marker), await cgroupsOf(child.pid!)]).toEqual([[], []]);
  });

  test("after fixbond is killed and another run has swept up", async () => {
    const marker = randomUUID();
    const child = await startDriver(marker);
    child.kill("SIGKILL");
    await once(child, "close");
    await expect.poll(() => marked(marker), { timeout: 60_000 }).toEqual([]);
    const afterAnotherRun = () => run({ judge: program("converse", "digest") }).then(() => cgroupsOf(child.pid!));
    await expect.poll(afterAnotherRun, { timeout: 60_000 }).toEqual([]);
  });
});

describe("withLock", () => {
  test("admits one caller at a time, and is released by one that throws", async () => {
    const path = join(home, "locks/one");
    const order: string[] = [];
    const work = async () => {
      order.push("in");
      await run({ judge: program("converse", "digest") });
      order.push("out");
      throw new Error("failed");
    };
    await Promise.allSettled([1, 2, 3].map(() => withLock(path, work)));
    expect(order).toEqual(["in", "out", "in", "out", "in", "out"]);
  });

  test("waits for another process, can be aborted, and is released by SIGKILL", async () => {
    const path = join(home, "locks/two");
    const holder = spawn(process.execPath, [driver, "lock", path]);
    await once(holder.stdout, "data");
    await expect(withLock(path, () => "mine", AbortSignal.timeout(300))).rejects.toMatchObject({
      name: "TimeoutError",
    });
    const waiting = withLock(path, () => "mine");
    holder.kill("SIGKILL");
    expect(await waiting).toBe("mine");
  });
});
