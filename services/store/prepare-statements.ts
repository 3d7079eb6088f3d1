import type { PostgresPoolClient } from "kysely";
import type pg from "pg";

/** Each stays in its connection's memory on the server, and lists of values can make any number of texts. */
const [MOST_STATEMENTS, MOST_PARAMETERS] = [500, 32];
/** What PostgreSQL answers to a prepared statement once a migration has changed the columns that it returns. */
const FEATURE_NOT_SUPPORTED = "0A000";

/**
 * Wraps a pool's connections so that each parses and plans a statement once. That is most of what a small query
 * costs the server.
 */
export function prepareStatements(): (client: pg.PoolClient) => PostgresPoolClient {
  const names = new Map<string, string>();
  function nameOf(text: string, parameters: number): string | undefined {
    if (parameters === 0 || parameters > MOST_PARAMETERS) return undefined;
    if (!names.has(text) && names.size < MOST_STATEMENTS) names.set(text, `s${names.size}`);
    return names.get(text);
  }

  return (client) => {
    let outdated = false;
    const query = (text: string, values: unknown[]): Promise<pg.QueryResult> =>
      client.query({ text, values, name: nameOf(text, values.length) }).catch((error: pg.DatabaseError) => {
        outdated ||= error.code === FEATURE_NOT_SUPPORTED;
        throw error;
      });
    // Kysely's type also has a form of `query` for cursors, which nothing here uses.
    return {
      query,
      release: (broken?: boolean) => client.release(broken || outdated),
    } as unknown as PostgresPoolClient;
  };
}
