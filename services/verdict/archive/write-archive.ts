import { buffer } from "node:stream/consumers";
import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { Header, Pax } from "tar";
import { inChunks } from "../memory/in-chunks.js";
import { joinPath } from "../tree/paths.js";
import type { Entry, Tree } from "../tree/tree.js";
import { BLOCK } from "./tar-members.js";

/** Fixed, so that a tree always gives the same bytes. Zip, and so Python's wheels, know no date before 1980. */
const MTIME = new Date("2000-01-01T00:00:00Z");
const BATCH_BYTES = 256 * 1024;

/** A tar.gz with the tree inside `topFolder`. With `secret`, only their owner can read the unpacked files. */
export function streamArchive(tree: Tree, topFolder: string, { secret = false } = {}): AsyncIterable<Buffer> {
  // Each write to the compressor is a trip to another thread.
  const batches = inChunks(pieces(tree, topFolder, secret ? 0o700 : 0o755), BATCH_BYTES);
  // A failure reaches whoever reads the result.
  return pipeline(
    Readable.from(batches, { highWaterMark: 1 }),
    createGzip({ chunkSize: BATCH_BYTES }),
    () => undefined,
  );
}

export function writeArchive(tree: Tree, topFolder: string): Promise<Uint8Array> {
  return buffer(streamArchive(tree, topFolder));
}

function* pieces(tree: Tree, topFolder: string, mask: number): Generator<Buffer> {
  for (const path of [...tree.keys()].sort()) {
    const { kind, content } = tree.get(path) as Entry;
    const names = { path: joinPath(topFolder, path), ...(kind === "link" && { linkpath: content.toString() }) };
    const isPlain = Object.values(names).every((name) => /^[ -~]{1,99}$/.test(name));
    if (!isPlain) yield new Pax({ ...names, mtime: MTIME }).encode();

    const block = Buffer.alloc(BLOCK);
    new Header({
      ...(isPlain ? names : { path: "long-name", ...(kind === "link" && { linkpath: "long-name" }) }),
      type: kind === "link" ? "SymbolicLink" : "File",
      mode: (kind === "file" ? 0o666 : 0o777) & mask,
      size: kind === "link" ? 0 : content.length,
      mtime: MTIME,
      uid: 0,
      gid: 0,
    }).encode(block);
    yield block;
    if (kind !== "link") yield* [content, Buffer.alloc(-content.length & (BLOCK - 1))];
  }
  yield Buffer.alloc(2 * BLOCK);
}
