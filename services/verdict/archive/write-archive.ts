import { buffer } from "node:stream/consumers";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { Header, Pax } from "tar";
import { joinPath } from "../tree/paths.js";
import type { Entry, Tree } from "../tree/tree.js";
import { BLOCK } from "./tar-members.js";

/** Fixed, so that a tree always gives the same bytes. Zip, and so Python's wheels, know no date before 1980. */
const MTIME = new Date("2000-01-01T00:00:00Z");
const BATCH_BYTES = 256 * 1024;

/** A tar.gz with the tree inside `topFolder`. With `secret`, only their owner can read the unpacked files. */
export function writeArchive(tree: Tree, topFolder: string, { secret = false } = {}): Promise<Uint8Array> {
  const tar = Readable.from(inBatches(pieces(tree, topFolder, secret ? 0o700 : 0o755)), { highWaterMark: 1 });
  return pipeline(tar, createGzip({ chunkSize: BATCH_BYTES }), buffer);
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

/** Each write to the compressor is a trip to another thread. */
function* inBatches(small: Iterable<Buffer>): Generator<Buffer> {
  let [batch, size]: [Buffer[], number] = [[], 0];
  for (const piece of small) {
    if (size + piece.length > BATCH_BYTES) {
      yield Buffer.concat(batch);
      [batch, size] = [[], 0];
    }
    if (piece.length > BATCH_BYTES) {
      yield piece;
    } else {
      batch.push(piece);
      size += piece.length;
    }
  }
  yield Buffer.concat(batch);
}
