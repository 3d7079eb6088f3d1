import { isPathTooLong } from "../tree/limits.js";
import { patchRefusal } from "./patch-refusal.js";

/** `.git` as any file system may read it: in any case, with ignored characters or endings, or by its 8.3 name. */
export function isGitFolder(name: string): boolean {
  const plain = name.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return plain.split("\\").some((part) => /^(\.git|git~\d)[. ]*(:|$)/i.test(part));
}

/** Refuses a path, without its prefix, that a patch may not touch. */
export function checkPath(path: string, line: number): void {
  const refuse = (cause: string): Error => patchRefusal("PATCH_UNSAFE_PATH", { line, path: path.slice(0, 300) }, cause);
  if (path === "") throw refuse("the header names no file");
  if (isPathTooLong(path)) throw refuse("the path is too long or too deep");
  if (/^([/\\]|[A-Za-z]:[/\\])/.test(path)) throw refuse("the path is absolute");
  if (path.split(/[/\\]/).includes("..")) throw refuse("the path has .. in it, and may leave the repo");
  if (path.split("/").some(isGitFolder)) throw refuse("a patch may not touch .git");
  if (path.includes("\0")) throw refuse("the path holds a NUL character");
}
