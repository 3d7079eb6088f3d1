import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { link, mkdir, open, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { HostError } from "../../../../sandbox/host-error.js";
import { createPrivateFile } from "../../../signing/keys/private-file.js";
import type { Database } from "../../../store/database.js";
import { KEY_BYTES } from "./cipher.js";
import type {} from "./tables.js";

const HINT = "Restore that file from a backup, or copy it from the data folder that first used this database.";

export const masterKeyPath = (home: string): string => join(home, "keys", "task-store.key");

/** The key that wraps each task's own. The first use makes it, and binds the database to its fingerprint. */
export async function openMasterKey(db: Database, home: string): Promise<Buffer> {
  const path = masterKeyPath(home);
  const bound = async (): Promise<string | undefined> =>
    (await db.selectFrom("task_store").select("fingerprint").executeTakeFirst())?.fingerprint;
  const isNew = (await bound()) === undefined;
  if (isNew) await createKey(path);
  const key = await readKey(path);
  const fingerprint = createHmac("sha256", key).update("fixbond task store").digest("hex");
  if (isNew) {
    const insert = db.insertInto("task_store").values({ fingerprint });
    await insert.onConflict((conflict) => conflict.doNothing()).execute();
  }
  if ((await bound()) === fingerprint) return key;
  throw new HostError("TASK_KEY_WRONG", `${path} is not the key of this database's tasks.`, HINT);
}

/** A link never replaces a file, and never shows half of one, so processes that race end with the same key. */
async function createKey(path: string): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await createPrivateFile(draft, { key: randomBytes(KEY_BYTES).toString("hex") });
    await link(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    await rm(draft, { force: true });
  }
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}

async function readKey(path: string): Promise<Buffer> {
  const text = await readFile(path, "utf8").catch((cause: NodeJS.ErrnoException) => {
    const message = `The key of this database's tasks cannot be read from ${path} (${cause.code}).`;
    throw new HostError("TASK_KEY_MISSING", message, HINT, { cause });
  });
  // Not JSON.parse, whose errors quote the text.
  const [, hex] = /"key":\s*"([0-9a-f]{64})"/.exec(text) ?? [];
  if (hex === undefined) throw new HostError("TASK_KEY_WRONG", `${path} is damaged: it holds no key.`, HINT);
  return Buffer.from(hex, "hex");
}
