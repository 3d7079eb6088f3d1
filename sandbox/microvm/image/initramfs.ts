import { dirname } from "node:path";

const [FOLDER, PROGRAM] = [0o040755, 0o100755];
const EMPTY = Buffer.alloc(0);

/** Files by absolute path, as the "newc" cpio archive that Linux unpacks at boot. Equal files give equal bytes. */
export function initramfs(files: ReadonlyMap<string, Buffer>): Buffer {
  const folders = new Set([...files.keys()].flatMap(ancestors));
  return Buffer.concat([
    ...[...folders].flatMap((path) => member(path.slice(1), FOLDER, EMPTY)),
    ...[...files].flatMap(([path, content]) => member(path.slice(1), PROGRAM, content)),
    ...member("TRAILER!!!", 0, EMPTY),
  ]);
}

function ancestors(path: string): string[] {
  return dirname(path) === "/" ? [] : [...ancestors(dirname(path)), dirname(path)];
}

function member(name: string, mode: number, content: Buffer): Buffer[] {
  // Inode, mode, owner, group, links, time, size, four device numbers, the name's size, and a checksum.
  const fields = [0, mode, 0, 0, 1, 0, content.length, 0, 0, 0, 0, Buffer.byteLength(name) + 1, 0];
  const header = Buffer.from(`070701${fields.map((field) => field.toString(16).padStart(8, "0")).join("")}${name}\0`);
  return [header, content].flatMap((part) => [part, Buffer.alloc(-part.length & 3)]);
}
