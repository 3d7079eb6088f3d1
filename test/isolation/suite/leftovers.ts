import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { DRIVER, driverInput } from "../../sandbox/bundle-driver.js";
import { program } from "../../sandbox/trial.js";
import type { BackEnd, Opened } from "./back-end.js";
import { marked } from "./processes.js";
import { EXITED, stubborn } from "./programs.js";

const PATIENCE = { timeout: 60_000 };

export function leftovers({ name, traces, short }: BackEnd, { run, home }: Opened): void {
  const left = async (marker: string, pid = process.pid) => [...marked(marker), ...(await traces(pid))];
  const briefRun = () => run({ judge: program("converse", "digest") });

  test("after an abort", async () => {
    const marker = randomUUID();
    const controller = new AbortController();
    const onEvent = () => controller.abort("enough");
    await expect(run({ ...stubborn(marker), onEvent, signal: controller.signal })).rejects.toBe("enough");
    expect(await left(marker)).toEqual([]);
  });

  if (short) return;

  test("after the judge ends before its subject", async () => {
    const marker = randomUUID();
    const files = () => readdirSync(home, { recursive: true }).sort();
    const descriptors = () => readdirSync("/proc/self/fd").length;
    await briefRun();
    const before = { files: files(), descriptors: descriptors() };
    expect((await run(stubborn(marker, "exit"))).ending).toEqual(EXITED);
    expect(await left(marker)).toEqual([]);
    expect(files()).toEqual(before.files);
    await expect.poll(descriptors, PATIENCE).toBeLessThanOrEqual(before.descriptors);
  });

  test("after the listener throws", async () => {
    const marker = randomUUID();
    const onEvent = () => JSON.parse("not JSON");
    await expect(run({ ...stubborn(marker), onEvent })).rejects.toThrow(SyntaxError);
    expect(await left(marker)).toEqual([]);
  });

  async function startDriver(marker: string) {
    const child = spawn(process.execPath, [...DRIVER, "run", home, name], { detached: true });
    child.stdin.end(driverInput(stubborn(marker)));
    expect(String(await once(child.stderr, "data"))).toBe("ready\n");
    expect(await left(marker, child.pid)).not.toEqual([]);
    return child;
  }

  test("after Ctrl-C, and until then another run's sweeping spares it", async () => {
    const marker = randomUUID();
    const child = await startDriver(marker);
    const running = await left(marker, child.pid);
    await briefRun();
    expect(await left(marker, child.pid)).toEqual(running);
    // A terminal signals the whole process group.
    process.kill(-child.pid!, "SIGINT");
    expect(await text(child.stdout)).toBe('"interrupted"\n');
    expect(await left(marker, child.pid)).toEqual([]);
  });

  test("after fixbond is killed and another run has swept up", async () => {
    const marker = randomUUID();
    const child = await startDriver(marker);
    child.kill("SIGKILL");
    await once(child, "close");
    await expect.poll(() => marked(marker), PATIENCE).toEqual([]);
    await expect.poll(() => briefRun().then(() => traces(child.pid!)), PATIENCE).toEqual([]);
  });
}
