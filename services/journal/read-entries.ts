import { sql } from "kysely";
import type { JournalEntry } from "../../verifier-js/journal/entry.js";
import type { Database } from "../store/database.js";
import { Refusal } from "../verdict/diagnostic.js";
import type {} from "./tables.js";

export const MAX_PAGE = 1000;

export interface StoredEntry {
  readonly index: number;
  /** The canonical text, whose UTF-8 bytes are the leaf. */
  readonly text: string;
}

/** Up to `limit` entries from the index `from` on. The next page starts after the last one's index. */
export async function readPage(db: Database, from = 0, limit = MAX_PAGE): Promise<StoredEntry[]> {
  if (![from, limit].every(Number.isSafeInteger) || from < 0 || limit < 1 || limit > MAX_PAGE) {
    const message = `A page starts at a whole number and holds 1 to ${MAX_PAGE} entries.`;
    throw new Refusal("JOURNAL_RANGE_INVALID", message, { hint: "Ask for several pages." });
  }
  const rows = await db
    .selectFrom("journal_entries")
    .select(["index", "entry"])
    .where(sql<boolean>`index >= ${from}`)
    .orderBy("index")
    .limit(limit)
    .execute();
  return rows.map(({ index, entry }) => ({ index: Number(index), text: entry }));
}

/** The same page, parsed. */
export async function readEntries(db: Database, from = 0, limit = MAX_PAGE): Promise<JournalEntry[]> {
  return (await readPage(db, from, limit)).map(({ text }) => JSON.parse(text) as JournalEntry);
}
