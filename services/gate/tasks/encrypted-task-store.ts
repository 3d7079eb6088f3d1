import type { Database } from "../../store/database.js";
import type { ScreeningRuns } from "../../verdict/screening/screening.js";
import { jsonDigest, type Seal } from "../../verdict/screening/seal.js";
import type { Task } from "../../verdict/task/task.js";
import { noTask } from "../records/uploaded-tasks.js";
import { decodeTask, encodeTask } from "./encode-task.js";
import type { TaskStore } from "./interfaces.js";
import { damaged, decrypt, encrypt } from "./store/cipher.js";
import { openMasterKey } from "./store/master-key.js";
import { Secrets } from "./store/secrets.js";
import { decodeSummary, encodeSummary } from "./store/summary.js";

/** Keeps tasks in the database, each under a key of its own. The key that wraps those is in the data folder. */
export function encryptedTaskStore(db: Database, home: string): TaskStore {
  let opening: Promise<Buffer> | undefined;
  // A failure is not remembered, so a key that is put back works without a restart.
  const master = (): Promise<Buffer> =>
    (opening ??= openMasterKey(db, home).catch((error: unknown) => {
      opening = undefined;
      throw error;
    }));
  return storeOn(db, master);
}

function storeOn(db: Database, master: () => Promise<Buffer>): TaskStore {
  const secrets = new Secrets(db, master);
  const readJson = async <T>(task: string, name: string): Promise<T> =>
    JSON.parse((await secrets.read(task, name)).toString()) as T;
  const openFiles = async (task: string): Promise<Task> => decodeTask(await secrets.read(task, "files"));

  async function openSeal(digest: string): Promise<Seal> {
    const seal = await readJson<Seal>(digest, "seal");
    // It is a plain column that leads from a digest to its upload.
    if (jsonDigest(seal) !== digest) throw damaged(["gate_tasks", digest]);
    return seal;
  }

  const open: TaskStore["open"] = async (digest) => ({ seal: await openSeal(digest), task: await openFiles(digest) });

  return {
    within: (tx) => storeOn(tx, master),
    async add(upload, files) {
      await secrets.createKey(upload);
      await secrets.write(upload, "files", encodeTask(files));
    },
    async keepScreening(upload, files, { seal, runs }) {
      const task = jsonDigest(seal);
      await secrets.write(upload, "seal", [Buffer.from(JSON.stringify(seal))]);
      await secrets.write(upload, "screening", [Buffer.from(JSON.stringify(runs))]);
      const content = encrypt(await master(), ["task_summaries", task], encodeSummary({ task: files, seal }));
      await db.insertInto("task_summaries").values({ task, content }).execute();
    },
    async openPublic(digest) {
      const row = await db.selectFrom("task_summaries").select("content").where("task", "=", digest).executeTakeFirst();
      const summary = decodeSummary(decrypt(await master(), ["task_summaries", digest], (row ?? noTask()).content));
      return { ...summary, readRepo: async () => (await open(digest)).task.repo };
    },
    ...{ openFiles, openSeal, open },
    openScreeningRuns: (digest) => readJson<ScreeningRuns>(digest, "screening"),
    keep: (task, name, content) => secrets.write(task, name, [content]),
    read: (task, name) => secrets.read(task, name),
    async keepStatement(tx, task, job, statement) {
      const within = new Secrets(tx, master);
      await within.remove(task, `statement ${job}`);
      await within.write(task, `statement ${job}`, [Buffer.from(statement)]);
    },
    readStatement: async (task, job) => (await secrets.read(task, `statement ${job}`)).toString(),
    erase: (upload) => secrets.destroyKey(upload),
  };
}
