import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { join } from "node:path";
import { allocate } from "../../verdict/memory/allocate.js";
import { noteDropped } from "../../verdict/memory/garbage.js";

const PIECE_BYTES = 64 * 1024;
const [CIPHER, NONCE] = ["aes-256-ctr", Buffer.alloc(16)];

/**
 * Bytes on their way to or from a caller, who may be slow. All but the first few wait in a file that has no name, under
 * a key that only this object has, so a hidden test never lies readable on a disk.
 */
export class Spool {
  length = 0;
  private readonly start: Buffer[] = [];
  private readonly key = randomBytes(32);
  private readonly cipher = createCipheriv(CIPHER, this.key, NONCE);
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
    if (this.length <= PIECE_BYTES) return void this.start.push(Buffer.from(piece));
    if (!this.file) {
      const path = join(this.folder, `spool-${randomUUID()}`);
      this.file = await open(path, "ax+", 0o600);
      await unlink(path);
    }
    await this.file.appendFile(this.cipher.update(piece));
    noteDropped(2 * piece.length);
  }

  async *pieces(): AsyncGenerator<Buffer> {
    const start = Buffer.concat(this.start);
    yield start;
    if (!this.file) return;
    const decipher = createDecipheriv(CIPHER, this.key, NONCE);
    const stored = Buffer.allocUnsafeSlow(PIECE_BYTES);
    for (let position = 0; position < this.length - start.length;) {
      const { bytesRead } = await this.file.read({ buffer: stored, position });
      if (bytesRead === 0) throw new Error("A spool's file is cut short.");
      position += bytesRead;
      yield decipher.update(stored.subarray(0, bytesRead));
      noteDropped(bytesRead);
    }
  }

  async bytes(): Promise<Buffer> {
    const whole = allocate(this.length);
    let at = 0;
    for await (const piece of this.pieces()) at += piece.copy(whole, at);
    return whole;
  }

  async close(): Promise<void> {
    // Nothing in it is wanted any more, so a write that failed late does not matter.
    await this.file?.close().catch(() => undefined);
  }
}
