import { HostError } from "../../sandbox/host-error.js";
import type { JournalEntry } from "../../verifier-js/journal/entry.js";
import type { Database, Transaction } from "../store/database.js";
import { type CheckedEvent, checkEvent, type JournalEvent } from "./event.js";
import { ReadCounter } from "./read-counter.js";
import { writeEntries } from "./write-entries.js";

interface Waiting {
  readonly event: CheckedEvent;
  readonly resolve: (entry: JournalEntry) => void;
  readonly reject: (error: unknown) => void;
}

const MAX_GROUP = 500;

/** The journal's writer. Any number of them, in any number of processes, may share a database. */
export class Journal {
  private readonly waiting: Waiting[] = [];
  private writing: Promise<void> | undefined;
  private readonly lastWrite = new WeakMap<Transaction, Promise<unknown>>();
  private readonly reads: ReadCounter;

  constructor(
    private readonly db: Database,
    private readonly clock: () => Date,
  ) {
    this.reads = new ReadCounter((event) => this.append(event), clock);
  }

  /** Resolves once the entry is on disk. Events that arrive during one commit share the next. */
  async append(event: JournalEvent): Promise<JournalEntry> {
    const checked = checkEvent(event);
    return new Promise((resolve, reject) => {
      this.waiting.push({ event: checked, resolve, reject });
      this.writing ??= this.writeWaiting();
    });
  }

  /**
   * Appends as part of the caller's transaction, which must be at the default level, read committed. Every other
   * writer then waits for that transaction, so call this last, and never wait for `append` before it ends.
   */
  async appendIn(transaction: Transaction, event: JournalEvent): Promise<JournalEntry> {
    const checked = checkEvent(event);
    // The database's lock does not keep two writes of one transaction apart.
    const earlier = this.lastWrite.get(transaction) ?? Promise.resolve();
    const write = earlier.then(() => writeEntries(transaction, [checked], this.clock));
    this.lastWrite.set(transaction, write);
    const [entry] = await write.catch((cause: unknown) => Promise.reject(unwritable(cause)));
    return entry as JournalEntry;
  }

  /** Counts an allowed R0 read. The counts become one entry a minute. */
  countRead(action: string): void {
    this.reads.count(action);
  }

  /** Writes the counted reads and all waiting events. Call it before the database is closed. */
  async flush(): Promise<void> {
    await this.reads.flush();
    await this.writing;
  }

  private async writeWaiting(): Promise<void> {
    while (this.waiting.length > 0) {
      const group = this.waiting.splice(0, MAX_GROUP);
      const events = group.map(({ event }) => event);
      try {
        const entries = await this.db.transaction().execute((own) => writeEntries(own, events, this.clock));
        entries.forEach((entry, position) => group[position]?.resolve(entry));
      } catch (cause) {
        for (const { reject } of group) reject(unwritable(cause));
      }
      // Callers that were just answered get a turn to join the next group.
      await new Promise(setImmediate);
    }
    this.writing = undefined;
  }
}

function unwritable(cause: unknown): HostError {
  const message = `The journal cannot be written: ${(cause as Error).message}`;
  return new HostError("JOURNAL_UNWRITABLE", message, "Mend the database, then try the action again.", { cause });
}
