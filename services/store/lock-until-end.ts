import { sql } from "kysely";
import type { Transaction } from "./database.js";

/** Waits for a lock that every process of this database shares, and holds it until the transaction ends. */
export async function lockUntilEnd(transaction: Transaction, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${fullLockName(name)}, 0))`.execute(transaction);
}

/** Advisory locks are shared with whatever else uses the database. */
export function fullLockName(name: string): string {
  return `fixbond ${name}`;
}
