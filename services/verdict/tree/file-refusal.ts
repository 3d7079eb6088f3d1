import { Refusal } from "../diagnostic.js";

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EISDIR: "it is a folder",
  ENOTDIR: "a file stands where a folder is expected",
  EEXIST: "something of that name is already there",
  ELOOP: "it is a link that cannot be followed",
  ENAMETOOLONG: "the name is too long",
  ENXIO: "it is not an ordinary file",
  EROFS: "the file system is read-only",
};

/** Turns a file error that the user can mend into a refusal. Any other, such as a full disk, is returned as it is. */
export function fileRefusal(error: unknown, code: string, verb: "read" | "write", path: string): unknown {
  const failure = error instanceof Error ? (error as NodeJS.ErrnoException) : undefined;
  const cause = CAUSES[failure?.code ?? ""];
  if (cause === undefined) return error;
  const place = failure?.path ?? path;
  const details = { hint: "Check the path and its permissions.", path: place };
  return new Refusal(code, `Cannot ${verb} ${place}: ${cause}.`, details, { cause: error });
}
