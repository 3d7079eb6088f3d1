import { z } from "zod";
import type { Envelope } from "../../../verifier-js/format/envelope.js";
import { MAX_ERRATA, MAX_ERRATA_BYTES } from "../../../verifier-js/format/erratum.js";
import { MAX_LAST_GOOD_PROOFS } from "../../../verifier-js/format/journal-proof.js";
import type { SignedCheckpoint } from "../../../verifier-js/journal/checkpoint.js";
import { findReceiptById } from "../../gate/records/receipts.js";
import { proveEntry } from "../../journal/prove-entry.js";
import { latestCheckpoint } from "../../journal/stored-checkpoints.js";
import { inclusionProof } from "../../journal/tree/stored-tree.js";
import { currentList } from "../../signing/keys/current-list.js";
import type { InstalledList } from "../../signing/keys/key-store.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { asciiJson } from "../../wire/ascii-json.js";
import type { ErrataFilter, ErratumView } from "../../wire/erratum.js";
import { decodeCursor, type Page, type PageQuery, toPage } from "../cursor.js";
import type { Parts } from "../parts.js";

type Needs = Pick<Parts, "db" | "home" | "clock">;

interface Stored {
  readonly id: string;
  readonly envelope: Envelope;
  /** The index of the decision to sign it. */
  readonly entry: number;
}

/** Newest first. */
export async function listErrata(parts: Needs, query: ErrataFilter & PageQuery): Promise<Page<ErratumView>> {
  const { cursor, limit } = query;
  const below = cursor === undefined ? undefined : decodeCursor(cursor, z.int());
  const { rows, view } = await find(parts, { ...query, below }, limit + 1);
  const { items, next } = toPage(
    rows,
    limit,
    ({ entry }) => entry,
    (row) => row,
  );
  return { items: await view(items), next };
}

export async function viewErratum(parts: Needs, id: string): Promise<ErratumView> {
  const { rows, view } = await find(parts, { id }, 1);
  const [found] = await view(rows);
  if (!found) throw new Error(`No checkpoint covers the erratum ${id}.`);
  return found;
}

/** All of them, as the one file that a verifier takes. */
export async function errataFile(parts: Needs, filter: ErrataFilter): Promise<string> {
  const { rows, view } = await find(parts, filter, MAX_ERRATA + 1);
  const text = rows.length <= MAX_ERRATA && asciiJson(JSON.stringify(await view(rows), null, 2));
  if (text && text.length < MAX_ERRATA_BYTES) return `${text}\n`;
  throw new Refusal("TOO_MANY_ERRATA", "There are more errata than a verifier takes in one file.", {
    hint: "Ask for those of one receipt or one task.",
  });
}

async function find(
  { db, home, clock }: Needs,
  { receipt, task, id, below = Infinity }: ErrataFilter & { id?: string; below?: number | undefined },
  limit: number,
): Promise<{ rows: Stored[]; view: (rows: readonly Stored[]) => Promise<ErratumView[]> }> {
  const checkpoint = await latestCheckpoint(db);
  let query = db
    .selectFrom("gate_errata")
    .innerJoin("gate_certificates", "gate_certificates.id", "gate_errata.certificate")
    .select(["gate_errata.id", "envelope", "entry"])
    .where("entry", "<", `${Math.min(below, checkpoint?.size ?? 0)}`);
  if (id !== undefined) query = query.where("gate_errata.id", "=", id);
  if (task !== undefined) query = query.where("task", "=", task);
  if (receipt !== undefined) {
    // As for a verifier, an erratum that names no receipt concerns all of its task's.
    const own = (await findReceiptById(db, receipt))?.task ?? "";
    query = query.where((row) => row("receipt", "=", receipt).or(row("receipt", "is", null).and("task", "=", own)));
  }
  const rows = await query.orderBy("entry", "desc").limit(limit).execute();
  return {
    rows: rows.map((row) => ({ ...row, entry: Number(row.entry) })),
    async view(wanted) {
      if (!checkpoint || wanted.length === 0) return [];
      // Read after the checkpoint, so that it names the key which signed that.
      const trust = await currentList(home, clock());
      const views: ErratumView[] = [];
      for (const row of wanted) views.push(await attach(db, row, checkpoint, trust));
      return views;
    },
  };
}

/** The proof and the key list are today's, so an erratum outlives a theft of its key just as far as a receipt can. */
async function attach(
  db: Needs["db"],
  { id, envelope, entry }: Stored,
  checkpoint: SignedCheckpoint,
  { list, envelope: keyList }: InstalledList,
): Promise<ErratumView> {
  const stolen = list.keys.filter((key) => key.id === envelope.signatures[0].keyid || key.role === "journal");
  const sizes = new Set(stolen.flatMap(({ lastGood }) => lastGood?.size ?? []));
  const covering = [...sizes].filter((size) => entry < size && size <= checkpoint.size).slice(-MAX_LAST_GOOD_PROOFS);
  const lastGoodProofs = await Promise.all(covering.map((size) => inclusionProof(db, entry, size)));
  const journal = { ...(await proveEntry(db, entry, checkpoint)), ...(covering.length > 0 && { lastGoodProofs }) };
  const erratum = JSON.parse(Buffer.from(envelope.payload, "base64").toString()) as ErratumView["erratum"];
  return { id, erratum, envelope, keyList, journal };
}
