import type { SelectQueryBuilder } from "kysely";
import type { Database, Tables, Transaction } from "../../store/database.js";
import type { Candidate } from "../../verdict/judging/candidate.js";
import type { TaskStore } from "../tasks/interfaces.js";
import { findUpload } from "./jobs.js";
import type {} from "./tables.js";

export interface PatchKey {
  readonly task: string;
  readonly job: string;
  /** The patch's digest. */
  readonly patch: string;
}

/** What applying a patch took. It comes from the repo and the patch alone. */
export type PatchNotes = Pick<Candidate, "repairs" | "setAside">;

export async function keepPatch(
  tx: Transaction,
  tasks: TaskStore,
  upload: PatchKey & { readonly agent: string; readonly actor: string },
  content: Uint8Array,
  { repairs, setAside }: PatchNotes,
): Promise<void> {
  const { task, job, patch } = upload;
  if (await findUpload(tx, job, patch)) return;
  await tx.insertInto("gate_uploads").values(upload).execute();
  await tasks.within(tx).keep(task, `patch ${job} ${patch}`, content);
  await tasks.within(tx).keep(task, `notes ${job} ${patch}`, Buffer.from(JSON.stringify({ repairs, setAside })));
}

/** The task's other jobs that have a patch from this wallet or this account. A new one of either starts no new count. */
export function otherSubmissions(
  db: Database,
  { task, job, agent, actor }: Omit<Tables["gate_uploads"], "patch">,
): SelectQueryBuilder<Tables, "gate_uploads", { job: string }> {
  const others = db.selectFrom("gate_uploads").where("task", "=", task).where("job", "<>", job);
  const own = others.where((row) => row.or({ agent, actor }));
  return own.select("job").distinct();
}

/** Undefined if no acceptable patch with that digest came. */
export async function openPatch(db: Database, tasks: TaskStore, key: PatchKey): Promise<Buffer | undefined> {
  const { task, job, patch } = key;
  return (await findUpload(db, job, patch)) && tasks.read(task, `patch ${job} ${patch}`);
}

export async function openPatchNotes(tasks: TaskStore, { task, job, patch }: PatchKey): Promise<PatchNotes> {
  return JSON.parse((await tasks.read(task, `notes ${job} ${patch}`)).toString()) as PatchNotes;
}
