import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { copyFile, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buildOnce } from "../../build-once.js";
import { cacheKey } from "../../environment/cache-key.js";
import { cachedRecord } from "../../environment/cached-record.js";
import { makeReadable } from "../../make-readable.js";
import { markUsed } from "../../mark-used.js";
import { packageRoot, packageVersion } from "../../package-root.js";
import type { MicrovmContext } from "../microvm-context.js";
import { initramfs } from "./initramfs.js";
import { kernelModules } from "./kernel-modules.js";
import { makeDisk, REPRODUCIBLE } from "./make-disk.js";
import { librariesOf, stage } from "../../host-files/stage.js";
import { systemFiles } from "../../host-files/system-files.js";

/** The files of a guest's folder, in the order in which its digest takes them. */
const FILES = ["kernel", "initramfs", "system.erofs"];

export interface Guest {
  /** SHA-256 of what `sha256sum kernel initramfs system.erofs` prints in the folder. */
  readonly digest: string;
  readonly folder: string;
}

interface GuestRecord {
  readonly digest: string;
  /** The size and time of each host file that went into it. */
  readonly stamps: readonly (readonly [path: string, stamp: string])[];
}

export function isGuestBuilt(context: MicrovmContext): boolean {
  return existsSync(join(context.home, "guests", `${recipeOf(context).key}.json`));
}

function recipeOf({ parts }: MicrovmContext): { init: string; tools: string[]; key: string } {
  const init = readFileSync(join(packageRoot, "sandbox/microvm/image/init.sh"), "utf8");
  const tools = [parts.bubblewrap.path, parts.busybox];
  return { init, tools, key: cacheKey(packageVersion, init, parts.kernel, tools) };
}

/** Makes the guest from the host's files, unless it has been made and none of them has changed since. */
export async function buildGuest(context: MicrovmContext): Promise<Guest> {
  const { home, parts, signal } = context;
  const { init, tools, key } = recipeOf(context);
  const folderOf = (digest: string): string => join(home, "guests", digest);
  const make = async (): Promise<GuestRecord> => {
    context.onProgress?.(`Building the microVM's guest, with Linux ${parts.kernel.release}`);
    const files = await systemFiles(tools);
    const stamps = [parts.kernel.image, ...tools, ...files].map((path) => [path, stampOf(path)] as const);
    // Its name is known only once it is built.
    const unnamed = folderOf(key);
    await rm(unnamed, { recursive: true, force: true });
    await buildOnce(unnamed, (draft) => assemble(draft, init, files, context), signal);
    const digest = await digestOf(unnamed);
    await (markUsed(folderOf(digest)) ? rm(unnamed, { recursive: true }) : rename(unnamed, folderOf(digest)));
    return { digest, stamps };
  };
  const { digest } = await cachedRecord<GuestRecord>({
    path: `${folderOf(key)}.json`,
    isCurrent: ({ digest, stamps }) =>
      stamps.every(([path, stamp]) => stampOf(path) === stamp) && markUsed(folderOf(digest)),
    make,
    signal,
  });
  return { digest, folder: folderOf(digest) };
}

async function assemble(draft: string, init: string, files: string[], context: MicrovmContext): Promise<void> {
  const { kernel, busybox, bubblewrap, mkfs } = context.parts;
  const modules = [...(await kernelModules(kernel))];
  const early = new Map<string, Buffer>([
    ["/init", Buffer.from(init)],
    ["/busybox", readFileSync(busybox)],
    ["/applets/.keep", Buffer.alloc(0)],
    ...(await librariesOf([busybox])).map((path) => [path, readFileSync(path)] as const),
    ...modules.map(([name, content], index) => [`/modules/${100 + index}-${name}.ko`, content] as const),
  ]);
  await writeFile(join(draft, "initramfs"), initramfs(early));
  await copyFile(kernel.image, join(draft, "kernel"));

  const root = join(draft, "root");
  await mkdir(join(root, "fixbond"), { recursive: true });
  for (const path of files) await stage(root, path);
  await copyFile(bubblewrap.path, join(root, "fixbond/bwrap"));
  await copyFile(busybox, join(root, "fixbond/busybox"));
  makeReadable(root);
  const disk = join(draft, "system.erofs");
  await makeDisk({ mkfs, folder: root, disk, options: REPRODUCIBLE, signal: context.signal });
  rmSync(root, { recursive: true });
}

async function digestOf(folder: string): Promise<string> {
  const listing = createHash("sha256");
  for (const name of FILES) {
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(join(folder, name))) hash.update(chunk as Buffer);
    listing.update(`${hash.digest("hex")}  ${name}\n`);
  }
  return listing.digest("hex");
}

function stampOf(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return `${size}-${mtimeMs}`;
}
