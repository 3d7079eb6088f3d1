import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import { findOnPath } from "../find-on-path.js";
import { HostError } from "../host-error.js";
import { runTool } from "../run-tool.js";

type Filter = (path: string) => boolean;

/** Copies a file or folder of the host to the same path under `root`, with every link on the way to it. */
export async function stage(root: string, path: string, keep: Filter = () => true): Promise<void> {
  const names = path.split("/").filter(Boolean);
  let reached = "/";
  for (const [index, name] of names.entries()) {
    fs.mkdirSync(join(root, reached), { recursive: true });
    reached = join(reached, name);
    if (!fs.lstatSync(reached).isSymbolicLink()) continue;
    await copy(root, reached, keep);
    return stage(root, resolve(dirname(reached), fs.readlinkSync(reached), ...names.slice(index + 1)), keep);
  }
  await copy(root, reached, keep);
}

/** Node's own `cp` takes several times as long. The pauses let a worker's heartbeats through. */
async function copy(root: string, path: string, keep: Filter): Promise<void> {
  const target = join(root, path);
  if (fs.lstatSync(target, { throwIfNoEntry: false })) return;
  const stats = fs.lstatSync(path);
  if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(path), target);
  if (stats.isFile()) {
    fs.copyFileSync(path, target);
    // Python's bytecode is valid only while its source keeps its time.
    fs.utimesSync(target, stats.atimeMs / 1000, Math.floor(stats.mtimeMs / 1000));
  }
  if (!stats.isDirectory()) return;
  fs.mkdirSync(target);
  await pause();
  for (const name of fs.readdirSync(path)) if (keep(join(path, name))) await copy(root, join(path, name), keep);
}

/** The shared libraries that the host's own programs load. ldd may run a program, so never ask it about a task's. */
export async function librariesOf(programs: readonly string[]): Promise<string[]> {
  const ldd = findOnPath("ldd");
  if (!ldd)
    throw new HostError(
      "LDD_MISSING",
      "ldd, which finds a program's libraries, is not on PATH.",
      "Install the package libc-bin.",
    );
  // Its status only says whether each file was a dynamic program.
  const { stdout } = await runTool(ldd, programs, { env: {} });
  return [...new Set(stdout.match(/(?<=\s)\/\S+(?= \(0x)/g))].sort();
}
