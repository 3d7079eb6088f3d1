import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { buildOnce } from "../../build-once.js";
import { cacheKey } from "../../environment/cache-key.js";
import { cachedRecord } from "../../environment/cached-record.js";
import type { EnvironmentContext } from "../../environment/environment-context.js";
import { stage } from "../../host-files/stage.js";
import { systemFiles } from "../../host-files/system-files.js";
import { makeReadable } from "../../make-readable.js";
import { markUsed } from "../../mark-used.js";
import { packageVersion } from "../../package-root.js";
import { etcFiles } from "../../surroundings.js";

/** Programs run as this user and group, on the host too. Distributions give the id to no account. */
export const USER = "65533";
export const ARCHIVE = "image.tar";

export interface Image {
  /** SHA-256 of the archive, which is the image's only layer. */
  readonly digest: string;
  /** Holds the archive, and `hosts`. */
  readonly folder: string;
  /** The host's files and folders that went into it. */
  readonly files: readonly string[];
}

const RECIPE = cacheKey(packageVersion, etcFiles(USER));

/** Packs the host's common programs and libraries, unless that has been done and none of them has changed since. */
export async function packImage({ home, onProgress, signal }: EnvironmentContext): Promise<Image> {
  const files = await cachedRecord<readonly string[]>({
    path: listPath(home),
    isCurrent: (listed) => markUsed(folderFor(home, listed)),
    make: async () => {
      onProgress?.("Packing the container image");
      const found = await systemFiles([]);
      await buildOnce(folderFor(home, found), (draft) => assemble(draft, found), signal);
      return found;
    },
    signal,
  });
  return imageOf(home, files);
}

/** The image, if it is packed and up to date. */
export function packedImage(home: string): Image | undefined {
  try {
    return imageOf(home, JSON.parse(fs.readFileSync(listPath(home), "utf8")) as string[]);
  } catch {
    return undefined;
  }
}

function imageOf(home: string, files: readonly string[]): Image {
  const folder = folderFor(home, files);
  return { digest: fs.readFileSync(join(folder, "digest"), "utf8"), folder, files };
}

function listPath(home: string): string {
  return join(home, "images", `${RECIPE}.json`);
}

/** It is another one once any of the files has changed. */
function folderFor(home: string, files: readonly string[]): string {
  const stamps = files.map((path) => fs.statSync(path)).map(({ size, mtimeMs }) => [size, mtimeMs]);
  return join(home, "images", cacheKey(RECIPE, files, stamps));
}

async function assemble(draft: string, files: readonly string[]): Promise<void> {
  const root = join(draft, "root");
  for (const path of files) await stage(root, path);
  fs.mkdirSync(join(root, "etc"), { recursive: true });
  // An engine lays an empty /etc/hosts over the image's, so that one is mounted.
  const { "/etc/hosts": hosts, ...others } = etcFiles(USER);
  fs.writeFileSync(join(draft, "hosts"), hosts);
  for (const [path, text] of Object.entries(others)) fs.writeFileSync(join(root, path), text);
  makeReadable(root);

  // With no owner and no time, and in a fixed order, the same files give the same digest on any host.
  const { create } = await import("tar");
  const options = { cwd: root, file: join(draft, ARCHIVE), portable: true, mtime: new Date(1000), noDirRecurse: true };
  await create(options, entriesOf(root, ".").sort());
  fs.rmSync(root, { recursive: true });
  const hash = createHash("sha256");
  for await (const chunk of fs.createReadStream(options.file)) hash.update(chunk as Buffer);
  fs.writeFileSync(join(draft, "digest"), hash.digest("hex"));
}

/** Node's own recursive listing follows links. */
function entriesOf(root: string, folder: string): string[] {
  return fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? [path, ...entriesOf(root, path)] : [path];
  });
}
