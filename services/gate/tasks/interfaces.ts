import type { SandboxDescription, SandboxName } from "../../../sandbox/sandbox.js";
import type { Transaction } from "../../store/database.js";
import type { ChallengeRun } from "../../verdict/challenge/challenge-run.js";
import type { Evidence } from "../../verdict/evidence.js";
import type { ScreeningRuns } from "../../verdict/screening/screening.js";
import type { Seal } from "../../verdict/screening/seal.js";
import type { Task } from "../../verdict/task/task.js";

export interface SealedTask {
  readonly task: Task;
  readonly seal: Seal;
}

/** What an agent may see of a task. All but the repo outlives erasure. */
export interface PublicTask {
  readonly title: string;
  readonly bugReport: Task["bugReport"];
  /** Without whatever names a hidden test or file. */
  readonly settings: Task["settings"];
  readonly environment: Seal["environment"];
  readonly limits: Seal["limits"];
  /** The costly part. Throws TASK_ERASED once the task is erased. */
  readRepo(): Promise<Task["repo"]>;
}

/** What a worker found at screening. */
export interface ScreeningReport {
  readonly seal: Seal;
  readonly runs: ScreeningRuns;
}

/** What a worker saw. It holds no verdict, and no word on which tests count: the gate takes those from the seal. */
export interface RunReport extends Pick<Evidence, "runs" | "control"> {
  readonly sandbox: SandboxDescription;
}

/** The gate names the worker, by the account that it gave the run to. */
export interface KeptReport extends RunReport {
  readonly worker: string;
}

/** A challenge's runs. What they mean is derived on the gate's host. */
export interface ChallengeReport {
  readonly sandbox: SandboxName;
  readonly runs: readonly ChallengeRun[];
}

/** Where a task's secrets are kept. `task` is an upload's id or, once that is sealed, its digest. */
export interface TaskStore {
  /** The same store, as part of a transaction. */
  within(tx: Transaction): TaskStore;
  add(upload: string, files: Task): Promise<void>;
  openFiles(task: string): Promise<Task>;
  keepScreening(upload: string, files: Task, screened: ScreeningReport): Promise<void>;
  openSeal(digest: string): Promise<Seal>;
  openScreeningRuns(digest: string): Promise<ScreeningRuns>;
  open(digest: string): Promise<SealedTask>;
  /** One small read, however large the task. */
  openPublic(digest: string): Promise<PublicTask>;
  /** Any other secret that is to go when the task does. A name is written once. */
  keep(task: string, name: string, content: Uint8Array): Promise<void>;
  read(task: string, name: string): Promise<Buffer>;
  /** A disputing party's words, in place of any earlier ones for that job. */
  keepStatement(tx: Transaction, task: string, job: string, statement: string): Promise<void>;
  readStatement(task: string, job: string): Promise<string>;
  /** Destroys the task's key, and all that was kept under it. */
  erase(upload: string): Promise<void>;
}
