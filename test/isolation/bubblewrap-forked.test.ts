import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { findInterpreter, minorVersion } from "../../sandbox/environment/find-interpreter.js";
import { makeVirtual } from "../../sandbox/environment/make-virtual.js";
import type { EnvironmentLock, PythonEnvironment } from "../../sandbox/environment/python-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { makeReadable } from "../../sandbox/make-readable.js";
import { DRIVER, driverInput } from "../sandbox/bundle-driver.js";
import { openRunner, program, type Runner, type Trial } from "../sandbox/trial.js";
import { confinement } from "./suite/confinement.js";
import { forking } from "./suite/forked.js";
import { limits } from "./suite/limits.js";
import { descendantsOf, parentOf, procFile } from "./suite/processes.js";
import { EXITED, stubborn } from "./suite/programs.js";
import { unseenBySubject } from "./suite/secrecy.js";

const home = inject("home");
const PATIENCE = { timeout: 60_000 };
let runner: Runner;
beforeAll(async () => void (runner = await openRunner(home)));
const run = forking((trial) => runner(trial));

async function inherited(trial: Partial<Trial> = {}, through = run) {
  const { ending, events, output } = await through({ judge: program("inherit", "pytest"), ...trial });
  expect(ending, output.judge).toEqual(EXITED);
  return JSON.parse(events[0]!);
}

const isZygote = (pid: number) => procFile(pid, "cmdline").includes("forking.zygote");
const isSupervisor = (pid: number) => procFile(pid, "cmdline").endsWith("supervisor.forking\0");
const stubbornly = () => stubborn(randomUUID());

describe("a forked program", () => confinement(run, [home, "/sys", "/fixbond"]));
describe("hidden tests", () => unseenBySubject(run, true));
describe("the limits", () => limits(run, false, true));

test("nothing of one run reaches the next, and each is a fork with a program's filter", async () => {
  const [first, second] = [await inherited(), await inherited()];
  const fresh = { marks: [false, false, false], childSignal: "SIG_DFL", setns: "EPERM", sibling: "EPERM" };
  for (const seen of [first, second]) expect(seen).toMatchObject({ forked: true, ...fresh });
  expect(first.random).not.toBe(second.random);
});

test("runs at the same time do not meet", async () => {
  const words = ["a", "b", "c"];
  const share = (word: string) => ({ ...program("converse", "share"), input: Buffer.from(word) });
  const outcomes = await Promise.all(
    words.map((word) => run({ judge: program("converse", "collect"), subject: share(word) })),
  );
  expect(outcomes.map(({ events }) => events[0])).toEqual(words);
});

describe("how a run ends", () => {
  test("with the program's status, its whole lines and its output", async () => {
    expect(await run({ judge: program("converse", "leave", "7") })).toMatchObject({
      ending: { kind: "exited", status: 7 },
      events: ["één", "two"],
      output: { judge: "to output\nto error\n" },
    });
  });

  test("a program cannot turn its own death into a fault", async () => {
    expect((await run({ judge: program("converse", "self_kill") })).ending).toEqual({ kind: "exited", status: 137 });
  });

  test("a time limit that passes before the sandbox is up is still a time limit", async () => {
    expect((await run({ ...stubbornly(), seconds: 0.001 })).ending).toEqual({ kind: "time_limit" });
  });

  /** Of the processes that a run adds, the parents of its two programs come from the zygotes, the judge's first. */
  const parents = (added: number[]) => added.filter((pid) => isZygote(pid) && !added.includes(parentOf(pid)));
  const supervisors = (added: number[]) => added.filter(isSupervisor);

  test.each<[string, (added: number[]) => number | undefined]>([
    ["the judge", (added) => descendantsOf(parents(added)[0]!)[0]],
    ["the judge's parent", (added) => parents(added)[0]],
    ["the subject's parent", (added) => parents(added)[1]],
    ["the supervisor", (added) => supervisors(added)[1]],
    ["the supervisor's parent", (added) => supervisors(added)[0]],
    ["the nursery", (added) => parentOf(supervisors(added)[0]!)],
  ])("killing %s from outside is a fault, and leaves nothing of the run", async (_, choose) => {
    await run(stubborn(randomUUID(), "exit"));
    const before = descendantsOf(process.pid);
    let added: number[] = [];
    const onEvent = () => {
      added = descendantsOf(process.pid).filter((pid) => !before.includes(pid));
      process.kill(choose(added)!, "SIGKILL");
    };
    const { ending, events, milliseconds } = await run({ ...stubbornly(), onEvent });
    // The kill ended it, and not its time limit.
    expect(milliseconds).toBeLessThan(100_000);
    expect({ ending, events }).toEqual({
      ending: { kind: "fault", cause: expect.stringContaining("killed") },
      events: ["ready"],
    });
    await expect.poll(() => added.filter((pid) => procFile(pid, "cmdline")), PATIENCE).toEqual([]);
  });

  test("an abort leaves no process and no descriptor", async () => {
    // A run that meets a nursery which has just been killed starts from nothing, and only the next makes a new one.
    for (let time = 0; time < 2; time++) await run(stubborn(randomUUID(), "exit"));
    const descriptors = () => readdirSync("/proc/self/fd").length;
    const before = { processes: descendantsOf(process.pid), descriptors: descriptors() };
    const controller = new AbortController();
    const onEvent = () => controller.abort("enough");
    await expect(run({ ...stubbornly(), onEvent, signal: controller.signal })).rejects.toBe("enough");
    const added = () => descendantsOf(process.pid).filter((pid) => !before.processes.includes(pid));
    await expect.poll(added, PATIENCE).toEqual([]);
    await expect.poll(descriptors, PATIENCE).toBeLessThanOrEqual(before.descriptors);
  });

  test("the zygotes and their runs end when fixbond is killed", async () => {
    const child = spawn(process.execPath, [...DRIVER, "run", home]);
    const { judge, subject } = stubbornly();
    child.stdin.end(driverInput({ judge: { ...judge, preload: "json" }, subject: { ...subject, preload: "json" } }));
    await once(child.stderr, "data");
    const processes = descendantsOf(child.pid!);
    expect(processes.filter(isZygote)).not.toEqual([]);
    child.kill("SIGKILL");
    await expect.poll(() => processes.filter((pid) => procFile(pid, "cmdline")), PATIENCE).toEqual([]);
  });
});

describe("a zygote", () => {
  async function environmentWith(lock: EnvironmentLock, folder: string, files: Record<string, string>) {
    const interpreter = await findInterpreter(lock.python);
    const packages = join(folder, `lib/python${minorVersion(interpreter.version)}/site-packages`);
    mkdirSync(packages, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(packages, name), text);
    makeVirtual(folder, interpreter);
    makeReadable(folder);
    return { lock, folder, interpreter } satisfies PythonEnvironment;
  }
  const newFolder = () => mkdtempSync(join(home, "made-"));
  const bareLock = async () => ({ python: (await findInterpreter()).version, packages: [] });

  test("has no privilege, no network, and no way to the nursery's door", async () => {
    await inherited();
    const zygotes = descendantsOf(process.pid).filter(isZygote);
    expect(zygotes).not.toEqual([]);
    for (const pid of zygotes) {
      expect(procFile(pid, "status")).toMatch(/^Uid:\t[1-9].*CapPrm:\t0+\n.*CapBnd:\t0+\n.*Privs:\t1\nSeccomp:\t2/ms);
      expect(readFileSync(`/proc/${pid}/net/dev`, "utf8")).not.toMatch(/^\s*(eth|en|wl)/m);
      expect(readdirSync(`/proc/${pid}/root/fixbond/private`)).toEqual([]);
    }
  });

  test("loads pytest's own packages alone, and another wheel's start-up file runs only in the sandbox", async () => {
    const pytest = await resolveEnvironment({ home, requirements: [] });
    const lock = { ...pytest, packages: [...pytest.packages, { requirement: "other==1", hashes: ["0".repeat(64)] }] };
    const environment = await environmentWith(lock, newFolder(), {
      "other.pth": "import os, sys; sys.started_in = [*getattr(sys, 'started_in', []), os.getcwd()]\n",
      "pytest.py": "raise SystemExit('not the real one')\n",
    });
    const seen = await inherited({ environment }, forking(runner, "pytest"));
    expect(seen).toMatchObject({ forked: true, loaded: ["pytest"] });
    expect(new Set(seen.startedIn)).toEqual(new Set(["/repo"]));
  });

  test("that cannot load leaves its programs to start from nothing", async () => {
    const environment = await environmentWith(await bareLock(), newFolder(), {});
    expect(await inherited({ environment }, forking(runner, "missing"))).toMatchObject({ forked: false });
  });

  test("that was killed is replaced", async () => {
    await inherited();
    const zygotes = descendantsOf(process.pid).filter(isZygote);
    for (const pid of zygotes) process.kill(pid, "SIGKILL");
    await expect.poll(() => zygotes.filter(isZygote), PATIENCE).toEqual([]);
    expect([(await inherited()).forked, (await inherited()).forked]).toEqual([false, true]);
  });

  test("is not used for an environment that has been made again", async () => {
    const [lock, folder] = [await bareLock(), newFolder()];
    await inherited({ environment: await environmentWith(lock, folder, {}) });
    rmSync(folder, { recursive: true });
    const environment = await environmentWith(lock, folder, { "new.pth": "import sys; sys.started_in = ['new']\n" });
    expect(await inherited({ environment })).toMatchObject({ forked: true, startedIn: ["new"] });
  });
});
