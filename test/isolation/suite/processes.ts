import { readdirSync, readFileSync } from "node:fs";

export function procFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The processes that have a test's own random marker on their command line. */
export function marked(marker: string): number[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && procFile(name, "cmdline").includes(marker))
    .map(Number);
}

export const parentOf = (pid: number): number => Number(/^PPid:\s+(\d+)/m.exec(procFile(pid, "status"))![1]);

/** The living processes below `pid`, each before its own children. */
export function descendantsOf(pid: number): number[] {
  const children = procFile(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);
  return children
    .filter((child) => procFile(child, "cmdline") !== "")
    .flatMap((child) => [child, ...descendantsOf(child)]);
}

/** Kills a program's first Python process, or the one that many levels above it. */
export function killAbove(marker: string, levels: number): void {
  const pythons = marked(marker).filter((pid) => procFile(pid, "cmdline").startsWith("/env/bin/python"));
  let pid = pythons.find((python) => !pythons.includes(parentOf(python)))!;
  for (let level = 0; level < levels; level++) pid = parentOf(pid);
  process.kill(pid, "SIGKILL");
}
