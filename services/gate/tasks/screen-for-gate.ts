import type { Host } from "../../verdict/host.js";
import { screenWithRuns } from "../../verdict/screening/screen-task.js";
import type { Task } from "../../verdict/task/task.js";
import type { ScreeningReport } from "./interfaces.js";

const TRIES = 3;

/** A worker's part of screening. Each call draws a new salt, and leaves nothing of the task on disk. */
export async function screenForGate(task: Task, host: Host): Promise<ScreeningReport> {
  for (let tries = 1; ; tries++) {
    const report = await screenWithRuns(task, host);
    if (tries === TRIES || !report.seal.diagnostics.some(({ code }) => code === "SANDBOX_FAULT")) return report;
  }
}
