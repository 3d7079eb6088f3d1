import canonicalize from "canonicalize";
import { sql } from "kysely";
import { formatTime } from "../../verifier-js/format/scalars.js";
import { type JournalEntry, NO_PREVIOUS } from "../../verifier-js/journal/entry.js";
import type { Transaction } from "../store/database.js";
import { lockUntilEnd } from "../store/lock-until-end.js";
import type { CheckedEvent } from "./event.js";
import { type Frontier, grow, hashLeaf } from "./tree/frontier.js";
import { journalSize, readFrontier } from "./tree/stored-tree.js";

/**
 * Puts events at the journal's end. The lock makes writers take turns until they commit. Were it ever bypassed, or
 * the end read from an old snapshot, the primary key would still refuse a second entry with one index.
 */
export async function writeEntries(
  transaction: Transaction,
  events: readonly CheckedEvent[],
  clock: () => Date,
): Promise<JournalEntry[]> {
  // An effect follows its entry, so the entry must be on disk at commit, whatever the server's default. And a
  // writer that hangs with the lock must fail the others, not hold them for ever.
  await sql`select set_config('lock_timeout', '60s', true),
    case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', true) end`.execute(
    transaction,
  );
  await lockUntilEnd(transaction, "journal");
  const end = await readFrontier(transaction, await journalSize(transaction));
  const timestamp = formatTime(clock());
  let tree: Frontier = end;
  let previous = end.lastLeaf ?? NO_PREVIOUS;
  const entries: JournalEntry[] = [];
  const rows = events.map((event) => {
    const entry = { ...event, index: tree.size, previous, timestamp };
    const text = canonicalize(entry) as string;
    previous = hashLeaf(text);
    const grown = grow(tree, previous);
    tree = grown;
    entries.push(entry);
    return { index: entry.index, entry: text, nodes: Buffer.from(grown.completed.join(""), "hex") };
  });
  await transaction.insertInto("journal_entries").values(rows).execute();
  return entries;
}
