import { z } from "zod";
import { Refusal } from "../../verdict/diagnostic.js";
import { FIX_FOLDERS, fixFoldersOf, type KnownFixes } from "../../verdict/task/known-fixes.js";
import { parseSettings } from "../../verdict/task/parse-settings.js";
import type { Task } from "../../verdict/task/task.js";
import { checkTree } from "../../verdict/tree/check-tree.js";
import type { Tree } from "../../verdict/tree/tree.js";

const size = z.int().min(0);
const listing = z.array(z.tuple([z.string(), z.enum(["file", "executable", "link"]), size]));
const headerSchema = z.strictObject({
  settingsFile: size,
  bugReport: size,
  reference: size.nullable(),
  repo: listing,
  hidden: listing,
  alternatives: listing.optional(),
  wrong: listing.optional(),
});

/** In pieces, which copy no file: four bytes for the header's length, a JSON header of names and sizes, and the files. */
export function encodeTask(task: Task): Buffer[] {
  const { settingsFile, bugReport, reference, repo, hidden } = task;
  const trees: [string, Tree][] = [["repo", repo], ["hidden", hidden], ...fixFoldersOf(task)];
  const list = (tree: Tree): z.infer<typeof listing> =>
    [...tree].map(([path, { kind, content }]) => [path, kind, content.length]);
  const sizes = {
    settingsFile: settingsFile.length,
    bugReport: bugReport.length,
    reference: reference?.length ?? null,
  };
  const listings = Object.fromEntries(trees.map(([name, tree]) => [name, list(tree)]));
  const header = Buffer.from(JSON.stringify({ ...sizes, ...listings }));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(header.length);
  const inTrees = trees.flatMap(([, tree]) => [...tree.values()].map(({ content }) => content));
  return [length, header, settingsFile, bugReport, ...(reference ? [reference] : []), ...inTrees];
}

/** The files share the given bytes' memory. Trees are checked again, since a worker writes them out. */
export function decodeTask(encoded: Uint8Array): Task {
  const bytes = Buffer.from(encoded.buffer, encoded.byteOffset, encoded.length);
  let at = 0;
  const take = (count: number): Buffer => (at + count > bytes.length ? malformed() : bytes.subarray(at, (at += count)));
  const takeTree = (entries: z.infer<typeof listing>, what: string): Tree => {
    const tree = new Map(entries.map(([path, kind, count]) => [path, { kind, content: take(count) }]));
    checkTree(tree, what);
    return tree;
  };

  const header = parseHeader(take(take(4).readUInt32BE()));
  const [settingsFile, bugReport] = [take(header.settingsFile), take(header.bugReport)];
  const reference = header.reference === null ? {} : { reference: take(header.reference) };
  const [repo, hidden] = [takeTree(header.repo, "repo"), takeTree(header.hidden, "hidden")];
  const fixes = FIX_FOLDERS.reduce<KnownFixes>(
    (all, name) => (header[name] ? { ...all, [name]: takeTree(header[name], name) } : all),
    {},
  );
  if (at !== bytes.length) malformed();
  return { settings: parseSettings(settingsFile), settingsFile, bugReport, ...reference, repo, hidden, ...fixes };
}

function parseHeader(bytes: Buffer): z.infer<typeof headerSchema> {
  try {
    return headerSchema.parse(JSON.parse(bytes.toString()));
  } catch {
    // The parser's own message would quote the names of hidden files.
    return malformed();
  }
}

function malformed(): never {
  throw new Refusal("TASK_ENCODING_INVALID", "The task's bytes are cut short, or are not an encoded task.", {
    hint: "Fetch it again, and check that the server and the worker have the same version.",
  });
}
