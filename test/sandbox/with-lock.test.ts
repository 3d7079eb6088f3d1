import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { withLock } from "../../sandbox/with-lock.js";
import { DRIVER } from "./bundle-driver.js";

const home = mkdtempSync(join(tmpdir(), "fixbond-test-"));
afterAll(() => rmSync(home, { recursive: true }));

describe("withLock", () => {
  test("admits one caller at a time, and is released by one that throws", async () => {
    const path = join(home, "locks/one");
    const order: string[] = [];
    const work = async () => {
      order.push("in");
      await sleep(50);
      order.push("out");
      throw new Error("failed");
    };
    await Promise.allSettled([1, 2, 3].map(() => withLock(path, work)));
    expect(order).toEqual(["in", "out", "in", "out", "in", "out"]);
  });

  test("waits for another process, can be aborted, and is released by SIGKILL", async () => {
    const path = join(home, "locks/two");
    const holder = spawn(process.execPath, [...DRIVER, "lock", path]);
    await once(holder.stdout, "data");
    await expect(withLock(path, () => "mine", AbortSignal.timeout(300))).rejects.toMatchObject({
      name: "TimeoutError",
    });
    const waiting = withLock(path, () => "mine");
    holder.kill("SIGKILL");
    expect(await waiting).toBe("mine");
  });
});
