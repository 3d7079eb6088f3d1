import type { SandboxDescription } from "../../../sandbox/sandbox.js";
import type { Evidence } from "../../verdict/evidence.js";
import type { Seal } from "../../verdict/screening/seal.js";
import type { Task } from "../../verdict/task/task.js";

export interface SealedTask {
  readonly task: Task;
  readonly seal: Seal;
}

/** What an agent may see of a task. */
export interface PublicTask {
  readonly title: string;
  readonly bugReport: Task["bugReport"];
  readonly repo: Task["repo"];
  /** Without whatever names a hidden test or file. */
  readonly settings: Task["settings"];
  readonly environment: Seal["environment"];
  readonly limits: Seal["limits"];
}

/** Where tasks and their secrets are kept, by digest. */
export interface TaskStore {
  /** Screens a task and keeps it. With `again`, a seal from an earlier screening will not do. */
  add(task: Task, options: { again: boolean }): Promise<Seal>;
  /** Throws unless the files are those that were sealed. */
  open(digest: string): Promise<SealedTask>;
  openPublic(digest: string): Promise<PublicTask>;
  /** Succeeds also if all or part of it is gone already. */
  erase(digest: string): Promise<void>;
}

/** What a worker saw. It holds no verdict, and no word on which tests count: the gate takes those from the seal. */
export interface RunReport extends Pick<Evidence, "runs" | "control"> {
  readonly worker: string;
  readonly sandbox: SandboxDescription;
}

export type RunCandidate = (sealed: SealedTask, patch: Uint8Array) => Promise<RunReport>;
