import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { z } from "zod";

export const MANIFEST = "fixbond-backup.json";
export const DUMP = "database.dump";
export const FORMAT = "fixbond-backup/v1";

/** What a backup takes of the data folder. `keys` is restored last: without it, the service refuses the database. */
export const FOLDERS = ["chain", "deployments", "wallets", "keys"] as const;

/** Whether a backup may hold this path. None leads out of its folder. */
export function belongs(path: string): boolean {
  const [top = "", ...rest] = path.split("/");
  if (rest.length === 0) return top === DUMP;
  return FOLDERS.some((folder) => folder === top) && rest.every((name) => !["", ".", ".."].includes(name));
}

export const manifestSchema = z.object({
  format: z.literal(FORMAT),
  madeAt: z.iso.datetime(),
  /** The SHA-256 of every other file. */
  files: z.record(z.string().refine(belongs), z.string()).refine((files) => DUMP in files),
});
export type Manifest = z.infer<typeof manifestSchema>;

export async function digestOfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}
