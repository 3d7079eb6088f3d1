import type { Kysely, Transaction as KyselyTransaction } from "kysely";

/**
 * Every table, by name. A module adds its own from its own file:
 *
 *     declare module "../store/database.js" { interface Tables { jobs: JobsTable } }
 *
 * pg reads bigint and numeric columns as strings, bytea as a Buffer and timestamptz as a Date.
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Tables {}

/** A transaction is one too, so a function that takes this can run inside its caller's. */
export type Database = Kysely<Tables>;

export type Transaction = KyselyTransaction<Tables>;
