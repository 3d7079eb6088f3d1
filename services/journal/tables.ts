import type { ColumnType } from "kysely";
import type {} from "../store/database.js";

/** A bigint column that holds a safe integer. */
type Count = ColumnType<string, number, number>;

declare module "../store/database.js" {
  interface Tables {
    journal_entries: {
      index: Count;
      /** The canonical text, exactly as it was hashed. */
      entry: string;
      /** The hashes of the whole subtrees that end at this entry, from its leaf upwards. */
      nodes: Buffer;
    };
    journal_checkpoints: { size: Count; public_key: string; note: string; signed_at: Date };
    journal_cosignatures: { size: Count; public_key: string; line: string };
    journal_witnesses: {
      public_key: string;
      asked_at: Date;
      cosigned_size: ColumnType<string | null, number | undefined, number>;
      cosigned_at: Date | null;
      problem_code: string | null;
      problem: string | null;
    };
  }
}
