import { formatTime } from "../../../verifier-js/format/scalars.js";
import type { NoteKey } from "../../../verifier-js/journal/signed-note.js";
import type { Database } from "../../store/database.js";
import type {} from "../tables.js";
import { journalSize } from "../tree/stored-tree.js";

export interface WitnessState {
  readonly name: string;
  readonly askedAt: string | null;
  readonly cosignedSize: number | null;
  readonly cosignedAt: string | null;
  /** How many entries it has not vouched for. */
  readonly behind: number;
  /** Why the last request got no cosignature. */
  readonly problem: { readonly code: string; readonly message: string } | null;
}

/** What is known of each witness, without asking any. */
export async function witnessStates(db: Database, witnesses: readonly NoteKey[]): Promise<WitnessState[]> {
  const rows = await db.selectFrom("journal_witnesses").selectAll().execute();
  const size = await journalSize(db);
  return witnesses.map(({ name, publicKey }) => {
    const row = rows.find((one) => one.public_key === publicKey);
    const cosignedSize = row?.cosigned_size ? Number(row.cosigned_size) : null;
    return {
      name,
      askedAt: row ? formatTime(row.asked_at) : null,
      cosignedSize,
      cosignedAt: row?.cosigned_at ? formatTime(row.cosigned_at) : null,
      behind: size - (cosignedSize ?? 0),
      problem: row?.problem_code ? { code: row.problem_code, message: row.problem ?? "" } : null,
    };
  });
}
