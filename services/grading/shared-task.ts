import type { Host } from "../verdict/host.js";
import type { Seal } from "../verdict/screening/seal.js";
import { sealOf } from "../verdict/screening/seal-store.js";
import { loadTask } from "../verdict/task/load-task.js";
import type { Task } from "../verdict/task/task.js";

/** A task that several predictions name. It is read and screened once, when the first of them needs that. */
export class SharedTask {
  #task: Task | undefined;
  #seal: Promise<Seal> | undefined;

  constructor(
    private readonly folder: string,
    private readonly host: Host,
  ) {}

  task(): Task {
    return (this.#task ??= loadTask(this.folder));
  }

  seal(): Promise<Seal> {
    return (this.#seal ??= sealOf(this.task(), this.host));
  }
}
