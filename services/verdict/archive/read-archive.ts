import { createGunzip } from "node:zlib";
import { Refusal } from "../diagnostic.js";
import { allocate } from "../memory/allocate.js";
import { TREE_LIMITS } from "../tree/limits.js";
import type { Tree } from "../tree/tree.js";
import { formatOf } from "./format-of.js";
import { inflate } from "./inflate.js";
import { ARCHIVE_LIMITS, type ArchiveLimits, mostMembers, tooLarge } from "./limits.js";
import { type Member, unsupported } from "./member.js";
import { pacer } from "./pacer.js";
import { respell } from "./respell.js";
import { fill, piecesOf, type Source, sourceOf } from "./source.js";
import { BLOCK, tarMembers } from "./tar-members.js";
import { treeOfMembers } from "./tree-of-members.js";
import { zipMembers } from "./zip-members.js";

/** The average room for a member's name, so that long names cannot fill the memory. */
const NAME_BYTES = 128;

/** Reads a tar.gz, a tar or a zip in memory, as `readTree` would read the folder that it was made from. */
export async function readArchive(input: Uint8Array | Source, limits: ArchiveLimits = ARCHIVE_LIMITS): Promise<Tree> {
  if (input.length > limits.bytes) throw tooLarge("bytes", limits);
  const bytes = input instanceof Uint8Array ? sourceOf(input) : input;
  const format = formatOf(await bytes.read(0, BLOCK));
  const source =
    format === "zip"
      ? zipMembers(bytes, limits)
      : tarMembers(await (format === "tar" ? whole(bytes) : gunzip(bytes, limits)));

  const pause = pacer();
  const members: Member[] = [];
  let nameRoom = mostMembers(limits) * NAME_BYTES + 4 * TREE_LIMITS.pathBytes;
  for await (const member of source) {
    if (member) {
      checkLengths(member);
      nameRoom -= member.name.length;
      if (members.push(member) > mostMembers(limits) || nameRoom < 0) throw tooLarge("files", limits);
    }
    await pause();
  }
  return treeOfMembers(respell(members), limits, pause);
}

function whole(bytes: Source): Promise<Buffer> {
  return fill(allocate(bytes.length), piecesOf(bytes));
}

async function gunzip(bytes: Source, limits: ArchiveLimits): Promise<Buffer> {
  // Besides content, a tar holds a header and padding for each file, and is padded to a whole record.
  const room = limits.unpackedBytes + (2 * limits.files + 20) * BLOCK;
  const tar = await inflate(createGunzip({ chunkSize: 256 * 1024 }), piecesOf(bytes), allocate(room));
  if (!tar) throw tooLarge("unpackedBytes", limits);
  if (formatOf(tar) !== "tar") throw unsupported("is compressed twice");
  return tar;
}

/** Roughly, before any work is done on them. `checkTree` has the exact rules. */
function checkLengths({ name, kind, content }: Member): void {
  const target = kind === "link" || kind === "hard-link" ? content.length : 0;
  if (Math.max(name.length, target) <= 2 * TREE_LIMITS.pathBytes) return;
  const path = name.slice(0, 300);
  const details = { hint: "Rename or remove it.", path };
  throw new Refusal("TREE_PATH_INVALID", `In the archive, the name or the target of ${path} is too long.`, details);
}
