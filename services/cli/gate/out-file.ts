import { accessSync, constants, lstatSync } from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../../verdict/diagnostic.js";

/** A terms file may be a live job's only record of its invitations, so none is ever replaced. */
export function requireNewFile(out: string): void {
  try {
    if (lstatSync(out, { throwIfNoEntry: false })) throw new Error("it exists already");
    accessSync(dirname(out), constants.W_OK);
  } catch (cause) {
    throw unwritable(out, cause, "Give --out a new file, in a folder that exists and that you can write to.");
  }
}

export function unwritable(path: string, cause: unknown, hint: string): Refusal {
  const { code, message } = cause as NodeJS.ErrnoException;
  const why = code === "ENOENT" ? "its folder does not exist" : message;
  return new Refusal("OUT_UNWRITABLE", `Cannot write ${path}: ${why}.`, { hint, path }, { cause });
}
