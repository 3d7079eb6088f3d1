import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { VerifierProcess } from "../../services/gate/second-check/verifier/verifier-process.js";
import { command } from "../support/command.js";
import { scratch } from "../tree/scratch.js";
import { FAULTY, withFault } from "./faulty-verifier.js";

const PATIENTLY = { timeout: 120_000 };
const PARENT = ["--import", "tsx", "test/second-check/parent.ts"];

function start(how = FAULTY) {
  const verifier = new VerifierProcess(how);
  onTestFinished(() => verifier.close());
  return { verifier, pid: async () => (await verifier.ask(withFault("none"))).reason };
}

function running(pid: string): boolean {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

const ended = (pid: string) => vi.waitUntil(() => !running(pid), PATIENTLY);
const pidFile = () => join(scratch({ pid: "" }), "pid");
const hanging = (file: string) => vi.waitUntil(() => readFileSync(file, "utf8"), PATIENTLY);

test("one process answers until it is closed", async () => {
  const { verifier, pid } = start();
  const first = await pid();
  expect([await pid(), running(first)]).toEqual([first, true]);
  await verifier.close();
  expect(running(first)).toBe(false);
  await expect(pid()).rejects.toThrow("was stopped");
});

test.each([
  ["crash", "crashed (exit status 7)"],
  ...["prose", "earlier", "opinion", "no verdict", "flood"].map((fault) => [fault, "malformed answer"]),
])("after the fault %s, a new process answers the question that was waiting", async (fault, cause) => {
  const { verifier, pid } = start();
  const first = await pid();
  const [faulty, next] = [verifier.ask(withFault(fault)), pid()];
  await expect(faulty).rejects.toThrow(cause);
  expect(await next).not.toBe(first);
  await ended(first);
});

test("a process that is too slow is ended, so its answer cannot reach the next question", async () => {
  const [{ verifier, pid }, file] = [start(), pidFile()];
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const [slow, next] = [verifier.ask(withFault("hang", file)), pid()];
  while (readFileSync(file, "utf8") === "") await new Promise((resolve) => setImmediate(resolve));
  vi.advanceTimersByTime(60_000);
  vi.useRealTimers();
  await expect(slow).rejects.toThrow("did not answer within 60 s");
  expect(await next).not.toBe(await hanging(file));
  await ended(await hanging(file));
});

test("closing ends the question in progress and those behind it", async () => {
  const [{ verifier, pid }, file] = [start(), pidFile()];
  const answers = Promise.allSettled([verifier.ask(withFault("hang", file)), pid()]);
  await hanging(file);
  await verifier.close();
  expect(await answers).toMatchObject(Array(2).fill({ reason: { message: "The Python verifier was stopped." } }));
});

test("a program that is missing gives no answer", async () => {
  await expect(start({ ...FAULTY, file: join(scratch(), "python") }).pid()).rejects.toThrow("ENOENT");
});

test("an idle verifier lets its parent end, and ends with it", async () => {
  const { status, stdout } = await command(process.execPath, [...PARENT, "none"], { cwd: packageRoot });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^\d+\n$/)]);
  await ended(stdout.trim());
});

test("a verifier in mid-answer ends when its parent is killed", async () => {
  const file = pidFile();
  const parent = spawn(process.execPath, [...PARENT, "hang", file], { cwd: packageRoot, stdio: "ignore" });
  onTestFinished(() => void parent.kill("SIGKILL"));
  const pid = await hanging(file);
  expect(running(pid)).toBe(true);
  parent.kill("SIGKILL");
  await ended(pid);
});
