import type { JournalEntry } from "../../../verifier-js/journal/entry.js";
import type { Client } from "../../client/index.js";
import { Finding } from "../../journal/audit/finding.js";
import { type Audit, PAGE } from "./audit.js";
import { linkEntry } from "./chain.js";

const SHOWN = 25;
const PAGES_AT_ONCE = 10;

export interface Filter {
  readonly kind: string;
  readonly decision: string;
  readonly text: string;
}

export interface Found {
  /** Newest first. */
  readonly entries: readonly JournalEntry[];
  /** The entries below this index have not been searched. */
  readonly below: number;
}

export type EntryFinder = (filter: Filter, below: number, signal: AbortSignal) => Promise<Found>;

/** Searches backwards. The audit kept no entries, so each page is read again, and must be the one that was audited. */
export function entryFinder(
  api: Pick<Client, "readJournal">,
  { size, links }: Pick<Audit, "size" | "links">,
): EntryFinder {
  let last: { page: number; entries: JournalEntry[] } | undefined;

  async function readPage(page: number, signal: AbortSignal): Promise<JournalEntry[]> {
    if (last?.page === page) return last.entries;
    const start = page * PAGE;
    const { items } = await api.readJournal({ cursor: String(start), limit: Math.min(PAGE, size - start), signal });
    let previous = links[page] ?? "";
    const entries = items.map(({ text }, offset) => {
      const { entry, leaf } = linkEntry(text, start + offset, previous);
      previous = leaf;
      return entry;
    });
    if (previous !== links[page + 1])
      throw new Finding("HISTORY_REWRITTEN", `The entries from ${start} on changed after the audit.`);
    last = { page, entries };
    return entries;
  }

  return async (filter, start, signal) => {
    const entries: JournalEntry[] = [];
    let below = start;
    for (let pages = 0; below > 0 && pages < PAGES_AT_ONCE; pages++) {
      for (const entry of (await readPage(Math.floor((below - 1) / PAGE), signal)).toReversed()) {
        if (entry.index >= below) continue;
        if (matches(entry, filter) && entries.length === SHOWN) return { entries, below };
        if (matches(entry, filter)) entries.push(entry);
        below = entry.index;
      }
    }
    return { entries, below };
  };
}

function matches(entry: JournalEntry, { kind, decision, text }: Filter): boolean {
  if ((kind && entry.event_type !== kind) || (decision && entry.decision !== decision)) return false;
  const wanted = text.trim().toLowerCase();
  return wanted === "" || JSON.stringify(Object.values(entry)).toLowerCase().includes(wanted);
}
