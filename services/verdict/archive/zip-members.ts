import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import { crc32, createInflateRaw, inflateRawSync } from "node:zlib";
import yauzl from "yauzl";
import { Refusal } from "../diagnostic.js";
import { allocate } from "../memory/allocate.js";
import { noteDropped } from "../memory/garbage.js";
import { isLitterName } from "../tree/litter.js";
import { inflate } from "./inflate.js";
import { type ArchiveLimits, mostMembers, tooLarge } from "./limits.js";
import { damaged, isHostFault, type Member, unsupported } from "./member.js";
import { fill, piecesOf, type Source } from "./source.js";

const SYSTEMS = { unix: 3, mac: 19 } as const;
const METHODS = { stored: 0, deflated: 8 } as const;
const UTF8_FLAG = 0x800;
/** Below this, handing the work to another thread takes longer than the work. */
const SMALL_BYTES = 256 * 1024;

class Reader extends yauzl.RandomAccessReader {
  constructor(private readonly source: Source) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, count?: number) => void,
  ): void {
    this.source
      .read(position, position + length)
      .then((bytes) => done(null, bytes.copy(buffer, offset)))
      .catch(done);
  }
}

/** Walks a zip. Litter is not inflated, and nothing is inflated past the size that its header claims. */
export async function* zipMembers(bytes: Source, limits: ArchiveLimits): AsyncGenerator<Member> {
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new Reader(bytes), bytes.length, {
      autoClose: false,
      decodeStrings: false,
      validateEntrySizes: false,
    });
    if (zip.entryCount > mostMembers(limits)) throw tooLarge("files", limits);
    const room = allocate(limits.unpackedBytes);
    let [packed, unpacked] = [0, 0];
    for await (const entry of zip.eachEntry()) {
      const member = describe(entry);
      if (entry.isEncrypted()) throw encrypted();
      if (member.kind === "folder" || member.name.split("/").some(isLitterName)) {
        yield member;
        continue;
      }
      [packed, unpacked] = [packed + entry.compressedSize, unpacked + entry.uncompressedSize];
      if (unpacked > limits.unpackedBytes) throw tooLarge("unpackedBytes", limits);
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      if (packed > bytes.length) throw damaged("its files overlap");
      const data = piecesOf(bytes, fileDataStart, fileDataStart + entry.compressedSize);
      const place = room.subarray(unpacked - entry.uncompressedSize, unpacked);
      yield { ...member, content: await contentOf(entry, member.name.slice(0, 300), data, place) };
    }
  } catch (cause) {
    if (cause instanceof Refusal || isHostFault(cause)) throw cause;
    const { message } = cause as Error;
    throw message.includes("encryption") ? encrypted() : damaged(message.replace(/\.$/, ""), { cause });
  }
}

function encrypted(): Refusal {
  return new Refusal("ARCHIVE_ENCRYPTED", "The archive is encrypted.", { hint: "Make it again without a password." });
}

function describe(entry: yauzl.Entry): Member {
  const system = entry.versionMadeBy >> 8;
  const hasModes = system === SYSTEMS.unix || system === SYSTEMS.mac;
  // macOS and Info-ZIP write UTF-8 without saying so. A name in CP437 is hardly ever valid UTF-8.
  const flags = isUtf8(entry.fileNameRaw) ? UTF8_FLAG : entry.generalPurposeBitFlag;
  const name = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, hasModes);
  const kind = name.endsWith("/") ? "folder" : kindOf(hasModes ? entry.externalFileAttributes >>> 16 : 0);
  return { name, kind, content: Buffer.alloc(0), fromMac: system === SYSTEMS.mac };
}

function kindOf(mode: number): Member["kind"] {
  const type = mode & 0o170000;
  if (type === constants.S_IFDIR) return "folder";
  if (type === constants.S_IFLNK) return "link";
  if (type !== 0 && type !== constants.S_IFREG) return "special";
  return mode & 0o100 ? "executable" : "file";
}

async function contentOf(
  entry: yauzl.Entry,
  name: string,
  data: AsyncIterable<Buffer>,
  place: Buffer,
): Promise<Buffer> {
  const { compressionMethod: method, uncompressedSize: size } = entry;
  if (method !== METHODS.stored && method !== METHODS.deflated) {
    throw unsupported(`compresses ${name} by method ${method}, and only Deflate is read`);
  }
  const content =
    method === METHODS.stored
      ? entry.compressedSize === size
        ? await fill(place, data)
        : undefined
      : Math.max(size, entry.compressedSize) < SMALL_BYTES
        ? inflateSmall(await fill(Buffer.allocUnsafe(entry.compressedSize), data), place)
        : await inflate(createInflateRaw({ chunkSize: SMALL_BYTES }), data, place);
  if (content?.length !== size) throw damaged(`${name} is not of the size that its header claims`);
  if (crc32(content) !== entry.crc32) throw damaged(`${name} has a wrong checksum`);
  return content;
}

function inflateSmall(data: Buffer, place: Buffer): Buffer | undefined {
  const size = place.length;
  try {
    const inflated = inflateRawSync(data, { maxOutputLength: size + 1, chunkSize: Math.max(64, size + 1) });
    noteDropped(size);
    return inflated.length > size ? undefined : place.subarray(0, inflated.copy(place));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") return undefined;
    throw error;
  }
}
