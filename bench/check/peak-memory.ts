import { readFileSync } from "node:fs";
import type { RunningCheck } from "./start-check.js";

const SAMPLE_MS = 50;

/** The most that a process and its descendants hold at one sample, in millions of bytes. Shared pages count once. */
export async function peakMemoryOf({ pid, passed }: RunningCheck): Promise<number> {
  let peak = 0;
  const sampling = setInterval(() => (peak = Math.max(peak, kibibytesFrom(pid))), SAMPLE_MS);
  await passed.finally(() => clearInterval(sampling));
  return (peak * 1024) / 1e6;
}

function kibibytesFrom(pid: number): number {
  const own = Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0);
  const children = procFile(pid, `task/${pid}/children`).split(" ").filter(Boolean);
  return children.reduce((sum, child) => sum + kibibytesFrom(Number(child)), own);
}

/** Empty once the process has gone. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}
