import { mkdtempSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { command } from "../support/command.js";

/** The lines that the demo has checked, with every number blanked. */
const claimsIn = (text: string): string[] => (text.match(/✓.*/g) ?? []).map((line) => line.replace(/\d+/g, "N"));

/** Those that work in the folder, or were told of it. */
function processesIn(folder: string): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const traces = readlinkSync(`/proc/${pid}/cwd`) + readFileSync(`/proc/${pid}/environ`, "utf8");
      return /^\d+$/.test(pid) && traces.includes(folder) ? [pid] : [];
    } catch {
      return [];
    }
  });
}

function demo(folder: string, onStdout?: Parameters<typeof command>[2]["onStdout"]) {
  const args = ["--import", "tsx", "demo/main.ts", "--window", "1s", "--caches", inject("home")];
  // A user's own settings must not reach the demo's service. tsx would keep its cache in the folder.
  const env = { TMPDIR: folder, TSX_DISABLE_CACHE: "1", DATABASE_URL: "no database", FIXBOND_CHAIN: "no chain" };
  return command(process.execPath, args, { cwd: packageRoot, env, onStdout });
}

test("the demo tells the story that the README shows, and leaves nothing behind", async () => {
  const folder = mkdtempSync(join(inject("home"), "demo-"));
  const { status, stdout, stderr } = await demo(folder);
  expect(status, stdout + stderr).toBe(0);
  expect(claimsIn(stdout)).toEqual(claimsIn(readFileSync(join(packageRoot, "README.md"), "utf8")));
  expect([readdirSync(folder), processesIn(folder)]).toEqual([[], []]);
}, 900_000);

test("Ctrl-C stops the service and the command that is running, and leaves nothing behind", async () => {
  const folder = mkdtempSync(join(inject("home"), "demo-"));
  let running: string[] = [];
  const { status, stderr } = await demo(folder, (soFar, child) => {
    if (running.length > 0 || !soFar.includes("fixbond post")) return;
    running = processesIn(folder);
    child.kill("SIGINT");
  });
  expect([status, stderr, running.length > 4]).toEqual([130, "", true]);
  expect([readdirSync(folder), processesIn(folder)]).toEqual([[], []]);
});
