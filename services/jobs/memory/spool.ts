import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { join } from "node:path";
import type { Source } from "../../verdict/archive/source.js";
import { noteDropped } from "../../verdict/memory/garbage.js";

const MOST_IN_MEMORY = 64 * 1024;
const [CIPHER, BLOCK] = ["aes-256-ctr", 16];

/**
 * Bytes on their way to or from a caller, who may be slow. More than a few wait in a file that has no name, under
 * a key that only this object has, so a hidden test never lies readable on a disk.
 */
export class Spool implements Source {
  length = 0;
  private readonly few: Buffer[] = [];
  private readonly key = randomBytes(32);
  private readonly cipher = createCipheriv(CIPHER, this.key, Buffer.alloc(BLOCK));
  private file: FileHandle | undefined;

  constructor(private readonly folder: string) {}

  static async of(folder: string, pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<Spool> {
    const spool = new Spool(folder);
    try {
      for await (const piece of pieces) await spool.write(piece);
      return spool;
    } catch (error) {
      await spool.close();
      throw error;
    }
  }

  /** Wait for each write before any other call. */
  async write(piece: Uint8Array): Promise<void> {
    this.length += piece.length;
    if (this.length <= MOST_IN_MEMORY) return void this.few.push(Buffer.from(piece));
    if (!this.file) {
      const path = join(this.folder, `spool-${randomUUID()}`);
      this.file = await open(path, "ax+", 0o600);
      await unlink(path);
      await this.file.appendFile(this.cipher.update(Buffer.concat(this.few.splice(0))));
    }
    await this.file.appendFile(this.cipher.update(piece));
    noteDropped(2 * piece.length);
  }

  async read(start: number, wantedEnd: number): Promise<Buffer> {
    const end = Math.min(wantedEnd, this.length);
    if (!this.file || start >= end) return Buffer.concat(this.few).subarray(start, end);
    // Decryption can begin at any whole block, given that block's number.
    const position = start - (start % BLOCK);
    const [counter, stored] = [Buffer.alloc(BLOCK), Buffer.allocUnsafe(end - position)];
    counter.writeUIntBE(position / BLOCK, BLOCK - 6, 6);
    const { bytesRead } = await this.file.read({ buffer: stored, position });
    if (bytesRead < stored.length) throw new Error("A spool's file is cut short.");
    return createDecipheriv(CIPHER, this.key, counter)
      .update(stored)
      .subarray(start - position);
  }

  async close(): Promise<void> {
    // Nothing in it is wanted any more, so a write that failed late does not matter.
    await this.file?.close().catch(() => undefined);
  }
}
