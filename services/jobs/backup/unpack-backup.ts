import { chmod, open, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { extract, type ReadEntry } from "tar";
import { syncToDisk } from "../../signing/keys/private-file.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { belongs, digestOfFile, MANIFEST, type Manifest, manifestSchema } from "./contents.js";

/** Unpacks a backup into an empty folder, and checks that it holds its manifest's files and no others. */
export async function unpackBackup(path: string, folder: string): Promise<Manifest> {
  const damaged = (why: string, cause?: unknown): Refusal => {
    const hint = "Give a file as `fixbond backup` wrote it, and decrypt it first if you encrypted it.";
    return new Refusal("BACKUP_DAMAGED", `${path} is not a whole backup: ${why}.`, { hint, path }, { cause });
  };
  await requireReadable(path);
  const [found, others] = [new Set<string>(), [] as string[]];
  const filter = (name: string, entry: unknown): boolean => {
    const isOurs = (entry as ReadEntry).type === "File" && (name === MANIFEST || belongs(name)) && !found.has(name);
    if (isOurs) found.add(name);
    else others.push(name);
    return isOurs;
  };
  try {
    // Only when it is synchronous has it stopped writing by the time that it fails.
    extract({ file: path, cwd: folder, sync: true, strict: true, preserveOwner: false, filter });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).syscall !== undefined) throw cause;
    throw damaged("it is cut short, or is no tar archive", cause);
  }
  const manifest = await readFile(join(folder, MANIFEST), "utf8")
    .then((text) => manifestSchema.parse(JSON.parse(text)))
    .catch((cause: unknown) => Promise.reject(damaged(`it has no ${MANIFEST} that this version can read`, cause)));

  const [stray] = [...others, ...[...found].filter((name) => name !== MANIFEST && !(name in manifest.files))];
  if (stray !== undefined) throw damaged(`${JSON.stringify(stray)} does not belong in it`);
  for (const [name, digest] of Object.entries(manifest.files)) {
    const file = join(folder, name);
    if (!found.has(name) || (await digestOfFile(file)) !== digest) throw damaged(`${name} is missing or changed`);
    await Promise.all([chmod(file, 0o600), chmod(dirname(file), 0o700), syncToDisk(file), syncToDisk(dirname(file))]);
  }
  return manifest;
}

async function requireReadable(path: string): Promise<void> {
  try {
    const file = await open(path);
    await file.read({ length: 1, position: 0 }).finally(() => file.close());
  } catch (cause) {
    const message = `Cannot read ${path} (${(cause as NodeJS.ErrnoException).code}).`;
    throw new Refusal("BACKUP_UNREADABLE", message, { hint: "Give the backup as a file.", path }, { cause });
  }
}
