import { isLitterName } from "../tree/litter.js";
import { foldersAbove, foldersOf, nameOf } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import { checkPath } from "./check-path.js";
import type { FileChange } from "./file-change.js";
import type { Budget } from "./limits.js";
import { patchRefusal } from "./patch-refusal.js";
import type { Repairs } from "./repairs.js";
import { type Names, partsOf, splitNames } from "./split-names.js";

/** `from` is the file that a change reads, and `to` the one it writes. They differ in a rename or a copy. */
export interface Paths {
  readonly from: string;
  readonly to: string;
}

const USUAL_PREFIX = /^([abciw]|old|new|orig|original|modified)$/;

/** Whether a change may be the whole of a new file, as `diff -N` writes it. */
export function mayCreate({ action, hunks }: FileChange): boolean {
  const [only, second] = hunks;
  if (action !== "modify") return action === "create";
  return !!only && !second && (only.stated?.oldStart ?? 0) === 0 && only.lines.every(({ sign }) => sign === "+");
}

/** Matches the names in a patch to the repo's paths. Files that exist show what the prefixes of new ones are. */
export class PathFinder {
  readonly #prefixes = new Set<string>();
  readonly #folders: ReadonlySet<string>;
  readonly #addsFiles: boolean;

  constructor(
    base: Tree,
    changes: readonly FileChange[],
    private readonly repairs: Repairs,
    private readonly budget: Budget,
  ) {
    this.#folders = foldersOf(base.keys());
    this.#addsFiles = changes.some((change) => mayCreate(change) || isMove(change));
    for (const change of changes.filter((change) => !isMove(change) && !mayCreate(change))) {
      const names = this.#namesOf(change, base);
      const path = this.#existing(names, change, base);
      for (const name of path === undefined ? [] : names.written.map((parts) => parts.join("/"))) {
        if (name.endsWith(`/${path}`)) this.#prefixes.add(name.slice(0, -(path ?? "").length));
      }
    }
  }

  find(change: FileChange, tree: Tree): Paths {
    const paths = isMove(change) ? this.#moved(change, tree) : this.#inPlace(change, tree);
    checkPath(paths.from, change.line);
    checkPath(paths.to, change.line);
    return paths;
  }

  #inPlace(change: FileChange, tree: Tree): Paths {
    const names = this.#namesOf(change, tree);
    const found = mayCreate(change) ? undefined : this.#existing(names, change, tree);
    const path = found ?? this.#unprefixed(names, change);
    const resolved = found ?? (mayCreate(change) ? path : this.#completed(path, names, change, tree));
    const { oldName = `a/${resolved}`, newName = `b/${resolved}` } = change;
    if (oldName !== `a/${resolved}` || newName !== `b/${resolved}`) {
      this.repairs.note("PATCH_PATH_ADJUSTED", { line: change.line, path: resolved });
    }
    return { from: resolved, to: resolved };
  }

  /** These names have no a/ and b/, but those of `git diff --no-index` start with the folders that were compared. */
  #moved({ oldName = "", newName = "", line }: FileChange, tree: Tree): Paths {
    const [from, to] = [partsOf(oldName, line), partsOf(newName, line)];
    const rest = (parts: readonly string[], skip: number): string => parts.slice(skip).join("/");
    const mayHavePrefix = !this.#folders.has(from[0] ?? "") && from.slice(0, -1).join() !== to.slice(0, -1).join();
    const skip = from.findIndex(
      (_, count) =>
        tree.has(rest(from, count)) &&
        (count === 0 || mayHavePrefix || this.#prefixes.has(`a/${from.slice(0, count).join("/")}/`)),
    );
    if (skip > 0) this.repairs.note("PATCH_PATH_ADJUSTED", { line, path: rest(from, skip) });
    return { from: rest(from, Math.max(skip, 0)), to: rest(to, Math.max(skip, 0)) };
  }

  #namesOf(change: FileChange, tree: Tree): Names {
    const name = change.newName ?? change.oldName ?? "";
    // diff puts quotes round a name that really has a backslash, and then also writes a prefix with a slash.
    const isWindows = !change.isGit && !tree.has(name) && /^([ab]\/)?[^/]*\\[^/]*$/.test(name);
    return splitNames(change, isWindows);
  }

  /** The file in the tree that the names stand for. */
  #existing({ written, shared, areEqual }: Names, change: FileChange, tree: Tree): string | undefined {
    const [newer = [], older] = written;
    const has = (parts: readonly string[]): string | undefined =>
      tree.has(parts.join("/")) ? parts.join("/") : undefined;
    const plain = (parts: readonly string[]) =>
      (/^[ab]$/.test(parts[0] ?? "") ? has(parts.slice(1)) : undefined) ?? has(parts);
    const direct = older || areEqual ? (has(shared) ?? plain(newer)) : plain(newer);
    if (direct !== undefined) return direct;

    // `diff -u file copy` names the file first. With b/ before it, another name looks like a rename, which it cannot be.
    const original = older && plain(older);
    const isCopy = newer[0] !== "b";
    const [oldFile, newFile] = [older?.at(-1) ?? "", newer.at(-1) ?? ""];
    const isSuffixed = newFile !== oldFile && newFile.startsWith(oldFile);
    if (original !== undefined && (isSuffixed || (isCopy && (newer[0] === "" || shared.length > 0)))) return original;

    // The diff was made further up, so the names start with folders that the repo does not have.
    if (shared.some((part) => part === "" || part === ".." || isLitterName(part))) return undefined;
    if (older && older.length !== newer.length && change.isGit) return undefined;
    const start = /^[ab]$/.test(shared[0] ?? "") ? 1 : 0;
    if (this.#folders.has(shared[start] ?? "") && shared[start] !== shared[start + 1]) return undefined;
    const isVouchedFor = (skip: number): boolean =>
      change.hunks.length > 0 || this.#prefixes.has(`${newer.slice(0, skip - shared.length).join("/")}/`);
    const skip = shared.findIndex((_, count) => has(shared.slice(count)) !== undefined && isVouchedFor(count));
    if (skip === -1 || (older && original !== undefined)) return undefined;
    checkPath(shared.join("/"), change.line);
    return has(shared.slice(skip));
  }

  /** The path that the names give for a file that the tree does not have. */
  #unprefixed({ written, shared, areEqual }: Names, { line, isGit }: FileChange): string {
    const name = (written[0] ?? []).join("/");
    const prefix = foldersAbove(name).findLast((folder) => this.#prefixes.has(`${folder}/`));
    const isPrefixed = prefix !== undefined && !(areEqual && isGit && this.#folders.has(prefix));
    if (isPrefixed) return name.slice(prefix.length + 1);
    if (shared.length === 0) {
      for (const parts of written) checkPath(parts.join("/"), line);
      const cause = `the two names differ, and nothing says that ${written[1]?.join("/")} is renamed`;
      throw patchRefusal("PATCH_AMBIGUOUS", { line, path: name }, cause);
    }
    const [first = ""] = shared;
    const mayBePrefix = written.length === 1 && shared.length > 1 && USUAL_PREFIX.test(first) && !(areEqual && isGit);
    const isFolder = this.#folders.has(first) && (areEqual || !/^[ab]$/.test(first));
    return shared.slice(mayBePrefix && !isFolder ? 1 : 0).join("/");
  }

  /** The diff was made further down. That is safe to mend only if no new file would need the same guess. */
  #completed(path: string, { written, shared }: Names, change: FileChange, tree: Tree): string {
    checkPath(path, change.line);
    const hasShortPrefixes = written.every((parts) => parts.length <= shared.length + 1);
    if (
      this.#addsFiles ||
      change.hunks.length === 0 ||
      !hasShortPrefixes ||
      foldersAbove(path).some((up) => tree.has(up))
    ) {
      return path;
    }
    this.budget.step(tree.size);
    const [only, rival] = [...tree.keys()].filter((known) => known.endsWith(`/${path}`));
    if (rival === undefined) return only ?? path;
    const cause = `${nameOf(path)} could be ${only} or ${rival}`;
    throw patchRefusal("PATCH_AMBIGUOUS", { line: change.line, path }, cause);
  }
}

function isMove({ action }: FileChange): boolean {
  return action === "rename" || action === "copy";
}
