import { Refusal } from "../diagnostic.js";
import { checkTree } from "../tree/check-tree.js";
import { isLitterName, withoutLitter } from "../tree/litter.js";
import { folderOf, treePath } from "../tree/paths.js";
import { subtree } from "../tree/subtree.js";
import type { Entry, Tree } from "../tree/tree.js";
import { type ArchiveLimits, tooLarge } from "./limits.js";
import { damaged, type Member } from "./member.js";
import type { Pause } from "./pacer.js";

/** Folders that are trees of their own, and so are never taken for a virtual environment. */
const ROOTS = ["repo", "hidden", ".base"];

/** What unpacking would leave in a folder, without litter and without the folders that only wrap the rest. */
export async function treeOfMembers(members: readonly Member[], limits: ArchiveLimits, pause: Pause): Promise<Tree> {
  const all = new Map<string, Member>();
  for (const member of members) {
    const path = pathOf(member.name);
    if (member.kind === "folder") continue;
    if (all.has(path)) {
      const details = { hint: "Make the archive again from a folder.", path };
      throw new Refusal("ARCHIVE_DUPLICATE", `The archive holds ${path} twice.`, details);
    }
    all.set(path, member.kind === "hard-link" ? linkedBy(member, all) : member);
    await pause();
  }
  const named = unwrap(new Map([...all].filter(([path]) => !path.split("/").some(isLitterName))));
  await pause();
  const kept = withoutLitter(named, ROOTS);
  await pause();
  checkSize(kept, limits);
  const tree = new Map([...kept.keys()].sort().map((path) => [path, entryOf(path, kept.get(path) as Member)]));
  await pause();
  checkTree(tree, "the archive");
  return tree;
}

function pathOf(name: string): string {
  if (treePath(name) === undefined) {
    const details = { hint: "Make the archive from inside the folder's parent, with relative paths.", path: name };
    throw new Refusal("ARCHIVE_PATH_UNSAFE", `In the archive, ${name} is absolute or has .. in it.`, details);
  }
  const parts = name.split("/");
  return parts.filter((part) => part !== "" && part !== ".").join("/");
}

function linkedBy({ name, content }: Member, earlier: ReadonlyMap<string, Member>): Member {
  const target = earlier.get(pathOf(content.toString()));
  if (!target) throw damaged(`${name} is a hard link to a file that it does not hold`);
  return target;
}

function unwrap(members: ReadonlyMap<string, Member>): ReadonlyMap<string, Member> {
  const paths = [...members.keys()];
  let top = folderOf(paths[0] ?? "");
  for (const path of paths) while (top !== "" && !path.startsWith(`${top}/`)) top = folderOf(top);
  return subtree(members, top);
}

/** A hard link counts in full, and a deep path by its folders: each costs as much as if it were spelt out. */
function checkSize(members: ReadonlyMap<string, Member>, limits: ArchiveLimits): void {
  const folders = new Set<string>();
  let bytes = 0;
  for (const [path, { content }] of members) {
    for (let folder = folderOf(path); folder !== "" && !folders.has(folder); folder = folderOf(folder)) {
      folders.add(folder);
    }
    bytes += content.length;
    if (Math.max(members.size, folders.size) > limits.files) throw tooLarge("files", limits);
    if (bytes > limits.unpackedBytes) throw tooLarge("unpackedBytes", limits);
  }
}

function entryOf(path: string, { kind, content }: Member): Entry {
  if (path.includes("\ufffd")) {
    const details = { hint: "Rename or remove it.", path };
    throw new Refusal("TREE_PATH_INVALID", `In the archive, the name of ${path} is not UTF-8.`, details);
  }
  if (kind === "file" || kind === "executable" || kind === "link") return { kind, content };
  const details = { hint: "Remove it: only files, folders and links can be judged.", path };
  throw new Refusal("TREE_SPECIAL_FILE", `In the archive, ${path} is a socket, a pipe or a device.`, details);
}
