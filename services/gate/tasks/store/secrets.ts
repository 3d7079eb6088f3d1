import { randomBytes } from "node:crypto";
import type { Database } from "../../../store/database.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { MIB } from "../../../verdict/tree/limits.js";
import { findTask, noTask } from "../../records/uploaded-tasks.js";
import { damaged, decrypt, encrypt, KEY_BYTES } from "./cipher.js";
import type {} from "./tables.js";

/** PostgreSQL sends a value as one string of hex, which for a large task would be more than a string can hold. */
const CHUNK_BYTES = 4 * MIB;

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

  async write(task: string, name: string, plain: Uint8Array): Promise<void> {
    const { upload, key } = await this.keyOf(task);
    for (let chunk = 0, last = false; !last; chunk++) {
      const end = (chunk + 1) * CHUNK_BYTES;
      last = end >= plain.length;
      const content = encrypt(key, ["task_secrets", upload, name, chunk, last], plain.subarray(end - CHUNK_BYTES, end));
      await this.db.insertInto("task_secrets").values({ upload, name, chunk, last, content }).execute();
    }
  }

  async read(task: string, name: string): Promise<Buffer> {
    const { upload, key } = await this.keyOf(task);
    const rows = this.db.selectFrom("task_secrets").where("upload", "=", upload).where("name", "=", name);
    const chunks: Buffer[] = [];
    for (let chunk = 0; ; chunk++) {
      const row = await rows.where("chunk", "=", chunk).select(["last", "content"]).executeTakeFirst();
      // The task may have been erased since its key was read.
      if (!row) return this.keyOf(task).then(() => Promise.reject(damaged(["task_secrets", upload, name, chunk])));
      chunks.push(decrypt(key, ["task_secrets", upload, name, chunk, row.last], row.content));
      if (row.last) return Buffer.concat(chunks);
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
