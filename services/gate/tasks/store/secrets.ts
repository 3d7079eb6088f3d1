import { randomBytes } from "node:crypto";
import type { Database } from "../../../store/database.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { allocate } from "../../../verdict/memory/allocate.js";
import { noteDropped } from "../../../verdict/memory/garbage.js";
import { inChunks } from "../../../verdict/memory/in-chunks.js";
import { MIB } from "../../../verdict/tree/limits.js";
import { findTask, noTask } from "../../records/uploaded-tasks.js";
import { damaged, decrypt, encrypt, KEY_BYTES } from "./cipher.js";
import type {} from "./tables.js";

/** PostgreSQL sends a value as one string of hex, which is copied several times on its way. */
export const CHUNK_BYTES = MIB / 4;

/** Named byte strings, each under its task's key. */
export class Secrets {
  constructor(
    private readonly db: Database,
    private readonly master: () => Promise<Buffer>,
  ) {}

  async createKey(upload: string): Promise<void> {
    const wrapped = encrypt(await this.master(), ["task_keys", upload], randomBytes(KEY_BYTES));
    await this.db.insertInto("task_keys").values({ upload, wrapped }).execute();
  }

  /** The secrets' rows go with it. */
  async destroyKey(upload: string): Promise<void> {
    await this.db.deleteFrom("task_keys").where("upload", "=", upload).execute();
  }

  async write(task: string, name: string, pieces: readonly Uint8Array[]): Promise<void> {
    const { upload, key } = await this.keyOf(task);
    let chunk = 0;
    for (const plain of inChunks(pieces, CHUNK_BYTES)) {
      const last = plain.length < CHUNK_BYTES;
      const content = encrypt(key, ["task_secrets", upload, name, chunk, last], plain);
      await this.db.insertInto("task_secrets").values({ upload, name, chunk, last, content }).execute();
      chunk++;
    }
  }

  async remove(task: string, name: string): Promise<void> {
    const { upload } = await this.keyOf(task);
    await this.db.deleteFrom("task_secrets").where("upload", "=", upload).where("name", "=", name).execute();
  }

  /** Decrypts into one buffer, so that a task is never in memory twice. */
  async read(task: string, name: string): Promise<Buffer> {
    const { upload, key } = await this.keyOf(task);
    const rows = this.db.selectFrom("task_secrets").where("upload", "=", upload).where("name", "=", name);
    let [whole, length]: [Buffer | undefined, number] = [undefined, 0];
    for (let chunk = 0; ; chunk++) {
      const row = await rows.where("chunk", "=", chunk).select(["last", "content"]).executeTakeFirst();
      // The task may have been erased since its key was read.
      if (!row) return this.keyOf(task).then(() => Promise.reject(damaged(["task_secrets", upload, name, chunk])));
      const plain = decrypt(key, ["task_secrets", upload, name, chunk, row.last], row.content);
      if (row.last && chunk === 0) return plain;
      whole ??= allocate((await rows.select("chunk").execute()).length * CHUNK_BYTES);
      // The rows were counted while one of them was missing.
      if (plain.copy(whole, length) < plain.length) throw damaged(["task_secrets", upload, name, chunk]);
      length += plain.length;
      if (row.last) return whole.subarray(0, length);
      noteDropped(4 * plain.length);
    }
  }

  private async keyOf(task: string): Promise<{ upload: string; key: Buffer }> {
    const row = await this.db
      .selectFrom("gate_tasks")
      .innerJoin("task_keys", "task_keys.upload", "gate_tasks.upload")
      .select(["task_keys.upload", "wrapped"])
      .where((row) => row.or([row("gate_tasks.upload", "=", task), row("task", "=", task)]))
      .executeTakeFirst();
    if (row) return { upload: row.upload, key: decrypt(await this.master(), ["task_keys", row.upload], row.wrapped) };
    const { erased, upload } = (await findTask(this.db, task)) ?? noTask();
    if (!erased) throw damaged(["task_keys", upload]);
    throw new Refusal("TASK_ERASED", "The task has been erased, with its patches and evidence.", {
      hint: "Its receipts still verify. For a new job, upload the task again.",
    });
  }
}
