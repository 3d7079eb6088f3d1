import { sql } from "kysely";
import type { Envelope } from "../../../verifier-js/format/envelope.js";
import type { SignedCheckpoint } from "../../../verifier-js/journal/checkpoint.js";
import { NO_PREVIOUS } from "../../../verifier-js/journal/entry.js";
import { formatNote } from "../../../verifier-js/journal/signed-note.js";
import type { Database } from "../../store/database.js";
import { readPage } from "../read-entries.js";
import { checkpointAt } from "../stored-checkpoints.js";
import { EXPORT_FORMAT, type ExportHeader, MAX_CHECKPOINTS } from "./export-header.js";

/** Each costs the auditor a signature check, and a busy journal has one for every receipt. */
const SPREAD = 128;

const PAGE = 500;

/** The text of an export up to a checkpoint, a page at a time. It checks nothing: damage must reach the auditor. */
export async function* exportJournal(db: Database, last: SignedCheckpoint, keyList: Envelope): AsyncGenerator<string> {
  const header: ExportHeader = {
    format: EXPORT_FORMAT,
    keyList,
    checkpoints: [...(await earlierCheckpoints(db, last.size)), last].map(({ note }) => formatNote(note)),
    lastLeaf: await storedLeaf(db, last.size - 1),
  };
  yield `${JSON.stringify(header)}\n`;
  for (let from = 0; from < last.size;) {
    const page = (await readPage(db, from, PAGE)).filter(({ index }) => index < last.size);
    yield page.map(({ text }) => `${text}\n`).join("");
    from = (page.at(-1)?.index ?? last.size) + 1;
  }
}

/** An even spread, and the last that each witness cosigned. */
async function earlierCheckpoints(db: Database, size: number): Promise<SignedCheckpoint[]> {
  const largest = sql<string>`max(size)`.as("size");
  const spread = db
    .selectFrom("journal_checkpoints")
    .select(largest)
    .where(sql<boolean>`size < ${size}`)
    .groupBy(sql`size * ${SPREAD} / ${Math.max(size, 1)}`);
  const cosigned = db
    .selectFrom("journal_cosignatures")
    .select(largest)
    .where(sql<boolean>`size <= ${size}`)
    .groupBy("public_key");
  const rows = await spread.union(cosigned).execute();
  const sizes = rows
    .map((row) => Number(row.size))
    .filter((one) => one < size)
    .sort((a, b) => a - b);
  const checkpoints = await Promise.all(sizes.slice(1 - MAX_CHECKPOINTS).map((one) => checkpointAt(db, one)));
  return checkpoints.filter((one) => one !== undefined);
}

async function storedLeaf(db: Database, index: number): Promise<string> {
  const row = await db
    .selectFrom("journal_entries")
    .select("nodes")
    .where(sql<boolean>`index = ${index}`)
    .executeTakeFirst();
  return row && row.nodes.length >= 32 ? row.nodes.toString("hex", 0, 32) : NO_PREVIOUS;
}
