import { createWriteStream, existsSync } from "node:fs";
import { cp, link, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { create } from "tar";
import { masterKeyPath, openMasterKey } from "../../gate/tasks/store/master-key.js";
import { KeyStore } from "../../signing/keys/key-store.js";
import { syncToDisk } from "../../signing/keys/private-file.js";
import { dumpDatabase } from "../../store/dump.js";
import { reachStore } from "../../store/open-store.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { QUEUE_SCHEMA } from "../queue/back-end.js";
import { digestOfFile, DUMP, FOLDERS, FORMAT, MANIFEST, type Manifest } from "./contents.js";

export interface Place {
  readonly home: string;
  /** Without it, the private database. */
  readonly databaseUrl: string | undefined;
  readonly clock: () => Date;
  readonly signal?: AbortSignal;
}

/** Locks, drafts, and the local chain's port are a running process's own. */
const PASSING = /(\/lock|\.lock|\.tmp|\/endpoint\.json)$/;

/** Writes the database and the data folder's state to a new file, whole or not at all. The service may be running. */
export async function makeBackup(place: Place, path: string): Promise<Manifest> {
  if (existsSync(path)) throw exists(path);
  const draft = await mkdtemp(`${resolve(path)}.draft-`).catch((cause: unknown) => unwritable(path, cause));
  try {
    const manifest = await gather(place, draft);
    await pack(draft, manifest, path).catch((cause: unknown) => unwritable(path, cause));
    return manifest;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function gather({ home, databaseUrl, clock, signal }: Place, draft: string): Promise<Manifest> {
  if (!existsSync(masterKeyPath(home))) throw nothing(`${home} has no key for tasks`);
  if (!databaseUrl && !existsSync(join(home, "database"))) throw nothing(`${home} has no private database`);
  const madeAt = clock().toISOString();
  const store = await reachStore(home, databaseUrl);
  try {
    const tables = await store.db.introspection.getTables();
    const isUsed = tables.some(({ name }) => name === "task_store");
    if (!isUsed || !(await store.db.selectFrom("task_store").selectAll().executeTakeFirst()))
      throw nothing("no service has used the database");
    // With another database's key, no task could be read from the backup.
    await openMasterKey(store.db, home);
    await dumpDatabase(store, join(draft, DUMP), QUEUE_SCHEMA, signal);
  } finally {
    await store.close();
  }
  // These come after the dump, so that every key and block that the database refers to is among them.
  const copying = { recursive: true, dereference: true, filter: (source: string) => !PASSING.test(source) };
  await KeyStore.locked(home, async () => {
    for (const name of FOLDERS)
      if (existsSync(join(home, name))) await cp(join(home, name), join(draft, name), copying);
  });

  const files: Manifest["files"] = {};
  for (const entry of await readdir(draft, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (entry.isFile()) files[relative(draft, file)] = await digestOfFile(file);
  }
  signal?.throwIfAborted();
  return { format: FORMAT, madeAt, files };
}

async function pack(draft: string, manifest: Manifest, path: string): Promise<void> {
  await writeFile(join(draft, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
  const archive = create({ cwd: draft, portable: true, strict: true }, [MANIFEST, ...Object.keys(manifest.files)]);
  await pipeline(archive, createWriteStream(join(draft, "whole"), { mode: 0o600, flush: true }));
  // Unlike a renaming, a link never replaces a file that has appeared meanwhile.
  await link(join(draft, "whole"), path);
  await syncToDisk(dirname(path));
}

const exists = (path: string): Refusal =>
  new Refusal("OUT_EXISTS", `${path} exists, and a backup replaces nothing.`, { hint: "Choose another name.", path });

const nothing = (why: string): Refusal =>
  new Refusal("NOTHING_TO_BACK_UP", `There is no service to back up: ${why}.`, {
    hint: "Give FIXBOND_HOME and DATABASE_URL the values that `fixbond serve` has.",
  });

function unwritable(path: string, cause: unknown): never {
  const { code, syscall } = cause as NodeJS.ErrnoException;
  if (syscall === undefined) throw cause;
  if (code === "EEXIST") throw exists(path);
  const hint = "Give a new file in a folder that you can write to, on a disk with hard links and room for two copies.";
  throw new Refusal("OUT_UNWRITABLE", `Cannot write ${path} (${code}).`, { hint, path }, { cause });
}
