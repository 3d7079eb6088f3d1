import { sql } from "kysely";
import { HostError } from "../../../sandbox/host-error.js";
import type { TreeHead } from "../../../verifier-js/journal/merkle.js";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type {} from "../tables.js";
import { type Frontier, rootOf } from "./frontier.js";
import { consistencySpans, inclusionSpans, type Span, subtreesOf } from "./spans.js";

export async function journalSize(db: Database): Promise<number> {
  const last = await db
    .selectFrom("journal_entries")
    .select("index")
    .orderBy("index", "desc")
    .limit(1)
    .executeTakeFirst();
  return last ? Number(last.index) + 1 : 0;
}

/** The tree as it was at `size`. */
export async function treeHead(db: Database, size: number): Promise<TreeHead> {
  requireOrder(0, size);
  const [roots = []] = await readSubtrees(db, [[0, size]]);
  return { size, root: rootOf({ roots }) };
}

export async function inclusionProof(db: Database, index: number, size: number): Promise<string[]> {
  requireOrder(0, index, size - 1);
  return (await readSubtrees(db, inclusionSpans(index, size))).map((roots) => rootOf({ roots }));
}

export async function consistencyProof(db: Database, older: number, newer: number): Promise<string[]> {
  requireOrder(0, older, newer);
  return (await readSubtrees(db, consistencySpans(older, newer))).map((roots) => rootOf({ roots }));
}

/** The tree at `size`, and its last leaf's hash if it has one. */
export async function readFrontier(db: Database, size: number): Promise<Frontier & { lastLeaf: string | undefined }> {
  const [roots = [], last = []] = await readSubtrees(db, [
    [0, size],
    [Math.max(size - 1, 0), size],
  ]);
  return { size, roots, lastLeaf: last[0] };
}

/** One query by primary key, however large the journal is. */
async function readSubtrees(db: Database, spans: readonly Span[]): Promise<string[][]> {
  const wanted = spans.map(subtreesOf);
  const rows = await db
    .selectFrom("journal_entries")
    .select(["index", "nodes"])
    .where(sql<boolean>`index = any(${wanted.flat().map(({ last }) => last)})`)
    .execute();
  const nodes = new Map(rows.map((row) => [Number(row.index), row.nodes]));
  const hashOf = ({ last, height }: { last: number; height: number }): string => {
    const hash = nodes.get(last)?.toString("hex", height * 32, height * 32 + 32);
    if (hash?.length === 64) return hash;
    const hint = "If it should be there, audit the journal with `fixbond journal export` and `fixbond journal verify`.";
    throw new HostError("JOURNAL_ENTRY_MISSING", `The journal has no entry ${last}.`, hint);
  };
  return wanted.map((subtrees) => subtrees.map(hashOf));
}

function requireOrder(...positions: number[]): void {
  if (positions.every((one, at) => Number.isSafeInteger(one) && one >= (positions[at - 1] ?? 0))) return;
  throw new Refusal("JOURNAL_RANGE_INVALID", "A position in the journal is not a whole number within the tree.", {
    hint: "An index is below the tree's size, and an older size is at most the newer.",
  });
}
