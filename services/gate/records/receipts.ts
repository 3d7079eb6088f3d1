import { sql } from "kysely";
import type { Envelope } from "../../../verifier-js/format/envelope.js";
import type { Settlement } from "../../../verifier-js/format/settlement.js";
import type { Database } from "../../store/database.js";
import type {} from "./tables.js";

/** How far a job's receipt has come. The members are filled in this order, and none ever changes. */
export interface StoredReceipt {
  readonly payload: Buffer;
  /** The index of the decision to sign it. */
  readonly entry: string | null;
  readonly envelope: Envelope | null;
  readonly settlement: Settlement | null;
  readonly released: string | null;
}

export function findReceipt(db: Database, job: string): Promise<StoredReceipt | undefined> {
  return db
    .selectFrom("gate_payloads")
    .innerJoin("gate_certificates", "gate_certificates.id", "gate_payloads.certificate")
    .leftJoin("gate_receipts", "gate_receipts.job", "gate_payloads.job")
    .leftJoin("gate_settlements", "gate_settlements.job", "gate_payloads.job")
    .select(["payload", "entry", "envelope", "settlement", "released"])
    .where("gate_payloads.job", "=", job)
    .executeTakeFirst();
}

/** The receipt's file, once it may leave the gate. */
export async function findReleased(db: Database, job: string): Promise<string | undefined> {
  const row = await db.selectFrom("gate_receipts").select("released").where("job", "=", job).executeTakeFirst();
  return row?.released ?? undefined;
}

/** What a released receipt is about. */
export function findReceiptById(db: Database, id: string): Promise<{ job: string; task: string } | undefined> {
  return db
    .selectFrom("gate_settlements")
    .innerJoin("gate_receipts", "gate_receipts.job", "gate_settlements.job")
    .innerJoin("gate_terms", "gate_terms.job", "gate_settlements.job")
    .select(["gate_terms.job", "task"])
    .where(sql`settlement ->> 'receipt'`, "=", id)
    .where("released", "is not", null)
    .executeTakeFirst();
}

/** A part that an earlier step must have stored. */
export async function receiptPart<Part extends keyof StoredReceipt>(
  db: Database,
  job: string,
  part: Part,
): Promise<NonNullable<StoredReceipt[Part]>> {
  const found = (await findReceipt(db, job))?.[part];
  if (found === undefined || found === null) throw new Error(`The receipt of job ${job} has no ${part} yet.`);
  return found;
}
