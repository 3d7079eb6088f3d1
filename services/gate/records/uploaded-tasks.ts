import type { Selectable } from "kysely";
import type { Fairness } from "../../../verifier-js/words/fairness.js";
import type { Database, Tables } from "../../store/database.js";
import { Denial } from "../denial.js";
import type {} from "./tables.js";

type Row = Selectable<Tables["gate_tasks"]>;

/** It holds no secret. The owner reads the screening with `showScreening`. */
export interface UploadedTask extends Fairness {
  /** The upload's id. */
  readonly id: string;
  readonly owner: string;
  readonly title: string;
  readonly state: "screening" | "admitted" | "not_admitted" | "erased";
  /** Null until it is screened. */
  readonly digest: string | null;
  readonly proven: boolean;
  readonly approvedAt: Date | null;
  readonly createdAt: Date;
}

/** By an upload's id, or by a digest. */
export function findTask(db: Database, task: string): Promise<Row | undefined> {
  const rows = db.selectFrom("gate_tasks").selectAll();
  return rows.where((row) => row.or([row("upload", "=", task), row("task", "=", task)])).executeTakeFirst();
}

export function noTask(): never {
  const hint = "Check its id or digest, and that this is the database in which the task was created.";
  throw new Denial("TASK_UNKNOWN", "The gate has no such task.", hint);
}

/** By an upload's id, or by a digest. Whether the caller may see it is the caller's to check, against `owner`. */
export async function findUploadedTask(db: Database, task: string): Promise<UploadedTask | undefined> {
  const row = await findTask(db, task);
  return row && describe(row);
}

/** Newest first. `after` is the `next` of the page before, an upload's id. */
export async function listUploadedTasks(
  db: Database,
  owner: string,
  { limit, after }: { readonly limit: number; readonly after?: string | undefined },
): Promise<{ items: UploadedTask[]; next: string | null }> {
  const own = db.selectFrom("gate_tasks").where("owner", "=", owner);
  const rest =
    after === undefined ? own : own.where("position", "<", own.select("position").where("upload", "=", after));
  const rows = await rest
    .selectAll()
    .orderBy("position", "desc")
    .limit(limit + 1)
    .execute();
  const items = rows.slice(0, limit).map(describe);
  return { items, next: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

/** The ids of the uploads that await screening, oldest first. */
export async function unscreenedUploads(db: Database): Promise<string[]> {
  const waiting = db.selectFrom("gate_tasks").where("task", "is", null).where("erased", "=", false);
  return (await waiting.select("upload").orderBy("position").execute()).map(({ upload }) => upload);
}

function describe(row: Row): UploadedTask {
  const { upload, owner, title, task, screening, erased, strength, warnings } = row;
  const proven = screening === "proven";
  const screened = proven || screening === "unproven" ? "admitted" : "not_admitted";
  const state = erased ? "erased" : task === null ? "screening" : screened;
  const times = { approvedAt: row.approved_at, createdAt: row.created_at };
  return { id: upload, owner, title, state, digest: task, proven, strength, warnings, ...times };
}
