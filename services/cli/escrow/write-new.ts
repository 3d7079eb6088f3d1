import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { open, readFile, rename, rm, writeFile } from "node:fs/promises";
import { Refusal } from "../../verdict/diagnostic.js";

type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string>;

/** Writes a file whole or not at all, but never over other content: a slip in `--out` might hit a wallet. */
export async function writeNew(path: string, chunks: Chunks): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    const file = await open(draft, "wx");
    await writeFile(file, chunks)
      .then(() => file.sync())
      .finally(() => file.close());
    if (!existsSync(path)) return await rename(draft, path);
    if ((await readFile(path)).equals(await readFile(draft))) return;
    throw new Refusal("OUT_EXISTS", `${path} exists, with other content.`, { hint: "Choose another name.", path });
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (syscall === undefined) throw cause;
    const hint = "Give a new file in a folder that exists and that you can write to.";
    throw new Refusal("OUT_UNWRITABLE", `Cannot write ${path} (${code}).`, { hint, path }, { cause });
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}
