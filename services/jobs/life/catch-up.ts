import { HostError } from "../../../sandbox/host-error.js";
import type { EventPage } from "../../escrow/escrow.js";
import { EscrowRefusal } from "../../escrow/refusals.js";
import type { Parts } from "../parts.js";
import { ledgerName, readCursor } from "../records/ledger-cursor.js";
import { applyLedgerEvent } from "./apply-ledger-event.js";
import { startOver } from "./start-over.js";

export type Follower = Pick<Parts, "db" | "escrow" | "clock" | "log">;

/** For each open ledger, the pass that is last in line, and whether it has yet to begin. */
const passes = new WeakMap<object, { readonly ended: Promise<number>; waiting: boolean }>();

/**
 * Resolves when the records show all that the ledger had confirmed, with the ledger's time up to which they do.
 * Callers share the next pass, so a burst of writes costs two readings of the ledger.
 */
export function catchUp(parts: Follower): Promise<number> {
  const last = passes.get(parts.escrow);
  if (last?.waiting) return last.ended;
  const begin = (): Promise<number> => {
    pass.waiting = false;
    return follow(parts);
  };
  const pass = { ended: (last?.ended ?? Promise.resolve()).then(begin, begin), waiting: true };
  passes.set(parts.escrow, pass);
  return pass.ended;
}

async function follow(parts: Follower): Promise<number> {
  const { db, escrow } = parts;
  const ledger = ledgerName(escrow.ledger);
  // The time is read first. Whatever happened before it is then among the events, so no deadline is acted on blindly.
  const now = await escrow.now();
  for (;;) {
    const { cursor, time } = await readCursor(db, ledger);
    let page: EventPage;
    try {
      page = await escrow.events(cursor ?? undefined);
    } catch (error) {
      if (cursor === null || !historyChanged(error)) throw error;
      await startOver(parts, ledger, cursor);
      continue;
    }
    if (page.cursor === cursor && !page.more && time >= now) return time;
    const stored = await storePage(parts, { ledger, cursor }, page, page.more ? 0 : now);
    if (stored !== undefined && !page.more) return stored;
  }
}

/** Returns the time now stored. Undefined if another server has moved the cursor elsewhere, and this page is dropped. */
function storePage(
  parts: Follower,
  { ledger, cursor }: { ledger: string; cursor: string | null },
  page: EventPage,
  now: number,
): Promise<number | undefined> {
  return parts.db.transaction().execute(async (tx) => {
    const row = tx.selectFrom("ledger_cursors").selectAll().where("ledger", "=", ledger).forNoKeyUpdate();
    const stored = await row.executeTakeFirstOrThrow();
    if (stored.cursor !== cursor && stored.cursor !== page.cursor) return undefined;
    const time = Math.max(stored.time, now);
    await tx.updateTable("ledger_cursors").set({ cursor: page.cursor, time }).where("ledger", "=", ledger).execute();
    if (stored.cursor === cursor) for (const event of page.events) await applyLedgerEvent(parts, tx, event);
    return time;
  });
}

function historyChanged(error: unknown): boolean {
  if (error instanceof EscrowRefusal) return error.code === "CURSOR_INVALID";
  return error instanceof HostError && error.code === "CHAIN_REORGANISED";
}
