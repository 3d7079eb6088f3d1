import { Header } from "tar";
import { damaged, type Member, unsupported } from "./member.js";

export const BLOCK = 512;

const KINDS: Readonly<Record<string, Member["kind"]>> = {
  File: "file",
  OldFile: "file",
  ContiguousFile: "file",
  Directory: "folder",
  GNUDumpDir: "folder",
  SymbolicLink: "link",
  Link: "hard-link",
  CharacterDevice: "special",
  BlockDevice: "special",
  FIFO: "special",
};

/** More than any name needs, with its attributes. */
const MOST_EXTENSION_BYTES = 1024 * 1024;

/**
 * Walks a tar, without copying its content. tar's own parser takes an archive that is cut between two files for a
 * whole one, and falls back to the shortened name when a long one holds a line break.
 */
export function* tarMembers(tar: Buffer): Generator<Member | undefined> {
  let extension = new Map<string, string>();
  for (let at = 0; ;) {
    const header = headerAt(tar, at, extension.get("path"));
    if (header.nullBlock) {
      if (!isZero(tar.subarray(at))) throw damaged("there is more after its end");
      return;
    }
    const size = header.size ?? 0;
    const body = tar.subarray(at + BLOCK, at + BLOCK + size);
    if (body.length < size) throw damaged(`it ends inside ${header.path}`);
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;

    const records = extensionOf(header, body);
    if (records) {
      for (const [key, value] of records) extension.set(key, value);
      // It is no member, but the caller gets its chance to pause.
      yield undefined;
    } else {
      yield memberOf(header, body, extension);
      extension = new Map();
    }
  }
}

function headerAt(tar: Buffer, at: number, path: string | undefined): Header {
  if (at + BLOCK > tar.length) throw damaged("its end is missing");
  let header: Header | undefined;
  try {
    // Given no long name, it takes a file whose shortened name ends in a slash for a folder.
    header = new Header(tar, at, { path });
  } catch (cause) {
    throw damaged(`the header at byte ${at} cannot be read`, { cause });
  }
  if (!header.nullBlock && !header.cksumValid) throw damaged(`the header at byte ${at} has a wrong checksum`);
  return header;
}

function isZero(bytes: Buffer): boolean {
  return bytes[0] === 0 && bytes.subarray(1).equals(bytes.subarray(0, -1));
}

/** What a header that is no member says of the next one. */
function extensionOf({ type }: Header, body: Buffer): [string, string][] | undefined {
  const text = (): string => body.toString("utf8", 0, MOST_EXTENSION_BYTES).split("\0", 1)[0] ?? "";
  if (type === "NextFileHasLongPath") return [["path", text()]];
  if (type === "NextFileHasLongLinkpath") return [["linkpath", text()]];
  if (type === "GlobalExtendedHeader") return [];
  return type === "ExtendedHeader" || type === "OldExtendedHeader" ? paxRecords(body) : undefined;
}

/** Each record is `LENGTH key=value\n`, and its length counts all of that. */
function paxRecords(body: Buffer): [string, string][] {
  if (body.length > MOST_EXTENSION_BYTES) throw unsupported("gives a file more than 1 MiB of attributes");
  const records: [string, string][] = [];
  for (let at = 0; at < body.length;) {
    const end = at + Number.parseInt(body.toString("latin1", at, at + 8));
    const [, key, value] = /^\d+ ([^=]+)=(.*)\n$/s.exec(end <= body.length ? body.toString("utf8", at, end) : "") ?? [];
    if (key === undefined || value === undefined) throw damaged("an extended header cannot be read");
    if (key.startsWith("GNU.sparse.")) throw unsupported("holds a sparse file");
    if (key === "path" || key === "linkpath") records.push([key, value]);
    else if (key.includes(".com.apple.")) records.push(["apple", ""]);
    at = end;
  }
  return records;
}

function memberOf(header: Header, body: Buffer, extension: ReadonlyMap<string, string>): Member {
  const name = extension.get("path") ?? header.path ?? "";
  const kind = KINDS[header.type];
  if (kind === undefined) throw unsupported(`holds ${name.slice(0, 300)} in a form that is not read (${header.type})`);
  const isLink = kind === "link" || kind === "hard-link";
  return {
    name,
    kind: kind === "file" && (header.mode ?? 0) & 0o100 ? "executable" : kind,
    content: isLink ? Buffer.from(extension.get("linkpath") ?? header.linkpath ?? "") : body,
    fromMac: extension.has("apple"),
  };
}
