import type { Outcome } from "../../../verifier-js/format/decision.js";
import type { Database } from "../../store/database.js";
import type { Stake } from "./money.js";

/** What became of one amount when its job was settled. If `payer` is `payee`, it went back, and nothing is due. */
export interface InvoiceLine {
  readonly line: number;
  readonly settledAt: Date;
  readonly job: string;
  /** The client's own text. */
  readonly label: string;
  readonly outcome: Outcome;
  readonly item: Stake["item"];
  readonly payer: string;
  readonly payee: string;
  readonly amount: string;
}

/** From `since`, and before `until`. */
export interface Period {
  readonly since?: Date | undefined;
  readonly until?: Date | undefined;
}

const BATCH = 1000;

/** Oldest first. They are read in batches, so any number fits in memory. */
export async function* invoiceLines(db: Database, { since, until }: Period = {}): AsyncGenerator<InvoiceLine> {
  let query = db
    .selectFrom("shadow_invoice_lines as lines")
    .innerJoin("shadow_jobs", "shadow_jobs.id", "lines.job")
    .select(["line", "settled_at as settledAt", "lines.job", "label", "outcome", "item", "payer", "payee", "amount"])
    .orderBy("line")
    .limit(BATCH);
  if (since) query = query.where("settled_at", ">=", since);
  if (until) query = query.where("settled_at", "<", until);
  for (let after: string | undefined = "0"; after !== undefined;) {
    const rows: Awaited<ReturnType<typeof query.execute>> = await query.where("line", ">", after).execute();
    for (const row of rows) yield { ...row, line: Number(row.line) };
    after = rows[BATCH - 1]?.line;
  }
}
