import { createReadStream } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { packageRoot } from "../../../../sandbox/package-root.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { type PolicyFiles, policyNames } from "./policy-files.js";
import { MAX_FILE_BYTES } from "./to-text.js";

export const SHIPPED_POLICY: string = join(packageRoot, "policies");

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist",
  ENOTDIR: "it is not a folder",
  EACCES: "permission is denied",
};

export async function readPolicyFolder(folder: string): Promise<PolicyFiles> {
  const names = policyNames(await readdir(folder).catch((cause: unknown) => unreadable(folder, cause)));
  const read = async (name: string): Promise<[string, Buffer]> => {
    const path = join(folder, name);
    return [name, await readStart(path).catch((cause: unknown) => unreadable(path, cause))];
  };
  return Object.fromEntries(await Promise.all(names.map(read)));
}

/** Stops one byte past the limit, which is enough to refuse the file. */
async function readStart(path: string): Promise<Buffer> {
  // Opening a pipe would wait for ever.
  const found = await stat(path);
  if (!found.isFile()) throw new Error("it is not a regular file");
  return found.size <= MAX_FILE_BYTES ? readFile(path) : buffer(createReadStream(path, { end: MAX_FILE_BYTES }));
}

function unreadable(path: string, cause: unknown): never {
  const { code, message } = cause as NodeJS.ErrnoException;
  const hint = "Name a folder that holds one YAML file for each action.";
  throw new Refusal(
    "FILE_UNREADABLE",
    `Cannot read ${path}: ${CAUSES[code ?? ""] ?? code ?? message}.`,
    { hint, path },
    { cause },
  );
}
