import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { Refusal } from "../../verdict/diagnostic.js";

/** Streams text to standard output, or to a file that is replaced only once all of it is written. */
export async function writeOut(text: AsyncIterable<string> | Iterable<string>, out: string | undefined): Promise<void> {
  try {
    if (out === undefined) await pipeline(text, process.stdout, { end: false });
    // A pipe or a device cannot be replaced.
    else if (existsSync(out) && !statSync(out).isFile()) await pipeline(text, createWriteStream(out));
    else await replace(existsSync(out) ? realpathSync(out) : out, text);
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    // As with `| head`: the reader has all that it wants.
    if (code === "EPIPE" && out === undefined) return;
    if (syscall !== "open" && syscall !== "rename" && code !== "ENOSPC") throw cause;
    const hint = "Give --out a file in a folder that exists, that you can write to, and that has room.";
    throw new Refusal("OUT_UNWRITABLE", `Cannot write ${out ?? "standard output"}: ${code}.`, { hint }, { cause });
  }
}

async function replace(path: string, text: AsyncIterable<string> | Iterable<string>): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await pipeline(text, createWriteStream(draft, { flags: "wx", flush: true }));
    renameSync(draft, path);
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}
