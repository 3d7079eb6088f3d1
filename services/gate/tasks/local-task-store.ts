import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { HostError } from "../../../sandbox/host-error.js";
import type { Host } from "../../verdict/host.js";
import { earlierSeal, exportTask } from "../../verdict/screening/export-task.js";
import { jsonDigest } from "../../verdict/screening/seal.js";
import { sealOf } from "../../verdict/screening/seal-store.js";
import type { SealedTask, TaskStore } from "./interfaces.js";

/** Keeps each task as an export in the data folder, so that later edits to the client's folder change no job. */
export function localTaskStore(home: string, host: () => Promise<Host>): TaskStore {
  const root = join(home, "tasks");

  function keep({ task, seal }: SealedTask): void {
    const folder = join(root, jsonDigest(seal));
    if (existsSync(folder)) return;
    mkdirSync(root, { recursive: true, mode: 0o700 });
    const draft = `${folder}.${randomUUID()}`;
    try {
      exportTask(task, seal, draft);
      renameSync(draft, folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      // Another process may have kept the same task meanwhile.
      if (!existsSync(folder)) throw error;
    }
  }

  function open(digest: string): SealedTask {
    try {
      return earlierSeal(join(root, digest), home, digest);
    } catch (cause) {
      const message = `The task ${digest} is missing from ${root}, or was changed there.`;
      const hint = "Use the data folder in which its terms were signed, or restore that from a backup.";
      throw new HostError("TASK_UNAVAILABLE", message, hint, { cause });
    }
  }

  function erase(digest: string): void {
    // Drafts that a crash left behind begin with the digest too.
    const names = existsSync(root) ? readdirSync(root).filter((name) => name.split(".")[0] === digest) : [];
    for (const name of names) rmSync(join(root, name), { recursive: true, force: true });
    rmSync(join(home, "seals", `${digest}.json`), { force: true });
  }

  return {
    async add(task, options) {
      const seal = await sealOf(task, await host(), options);
      keep({ task, seal });
      return seal;
    },
    open: (digest) => Promise.resolve(digest).then(open),
    erase: (digest) => Promise.resolve(digest).then(erase),
  };
}
