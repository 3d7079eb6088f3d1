import { execFileSync } from "node:child_process";
import { crc32, deflateRawSync } from "node:zlib";
import { Header, type HeaderData } from "tar";

/** What a program prints when it is run in a folder. */
export function made(folder: string, program: string, ...args: string[]): Buffer {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", LC_ALL: "C.UTF-8" };
  return execFileSync(program, args, { cwd: folder, env, stdio: "pipe" });
}

export type TarItem = HeaderData & { readonly body?: string | Buffer };

/** A tar of exactly these headers, unchecked. */
export function tarOf(...items: TarItem[]): Buffer {
  const blocks = items.flatMap(({ body = "", ...fields }) => {
    const [block, content] = [Buffer.alloc(512), Buffer.from(body)];
    new Header({ type: "File", mode: 0o644, size: content.length, ...fields }).encode(block);
    return [block, content, Buffer.alloc(-content.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export interface ZipItem {
  readonly name: string | Buffer;
  readonly body?: string | Buffer;
  /** With a mode it is from Unix, and without one from Windows. */
  readonly mode?: number;
  readonly flags?: number;
  readonly method?: number;
  readonly claimedSize?: number;
}

/** A zip of exactly these entries, unchecked. */
export function zipOf(items: readonly ZipItem[]): Buffer {
  const [files, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const { name, body = "", mode, flags = 0, method = 8, claimedSize } of items) {
    const [rawName, content] = [Buffer.from(name), Buffer.from(body)];
    const data = method === 8 ? deflateRawSync(content) : content;
    const sizes = long(crc32(content), data.length, claimedSize ?? content.length);
    const common = Buffer.concat([short(20, flags, method, 0, 33), sizes, short(rawName.length, 0)]);
    const local = Buffer.concat([long(0x04034b50), common, rawName, data]);
    const madeBy = short(mode === undefined ? 20 : 0x314);
    directory.push(long(0x02014b50), madeBy, common, short(0, 0, 0), long((mode ?? 0) * 0x10000, offset), rawName);
    files.push(local);
    offset += local.length;
  }
  const listing = Buffer.concat(directory);
  const end = [long(0x06054b50), short(0, 0, items.length, items.length), long(listing.length, offset), short(0)];
  return Buffer.concat([...files, listing, ...end]);
}

const short = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer);
const long = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
