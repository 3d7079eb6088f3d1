import type { Selectable } from "kysely";
import type { Database, Tables, Transaction } from "../../store/database.js";
import { type Facts, targetOf } from "../actions/actions.js";
import type { Certificate } from "../policy/certificate.js";
import type {} from "./tables.js";

export type StoredCertificate = Selectable<Tables["gate_certificates"]>;

export function storeCertificate(
  tx: Transaction,
  request: string | null,
  certificate: Certificate,
  facts: Facts,
  now: Date,
): Promise<StoredCertificate> {
  const { action } = certificate;
  const about = { type: action.type, actor: action.context.actor, target: targetOf(action) };
  const documents = { certificate: JSON.stringify(certificate), facts: JSON.stringify(facts) };
  return tx
    .insertInto("gate_certificates")
    .values({ request, ...about, ...documents, issued_at: now, state: "issued" })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** The certificate that an earlier request of the same thing got, unless that is void. */
export async function standingCertificate(
  db: Database,
  request: string | null,
): Promise<StoredCertificate | undefined> {
  if (request === null) return undefined;
  const rows = db.selectFrom("gate_certificates").selectAll();
  return rows.where("request", "=", request).where("state", "<>", "void").executeTakeFirst();
}

export function certificateById(db: Database, id: string): Promise<StoredCertificate> {
  return db.selectFrom("gate_certificates").selectAll().where("id", "=", id).executeTakeFirstOrThrow();
}

/** Whether it was this call that made the change. */
export async function changeState(
  tx: Transaction,
  { id, state }: Pick<StoredCertificate, "id" | "state">,
  next: "used" | "void",
): Promise<boolean> {
  const change = tx.updateTable("gate_certificates").set({ state: next });
  const { numUpdatedRows } = await change.where("id", "=", id).where("state", "=", state).executeTakeFirst();
  return numUpdatedRows === 1n;
}
