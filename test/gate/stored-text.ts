import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import type { Database } from "../../services/store/database.js";

/** Every row of every table and every file of the data folders, by name. Byte columns are read as text. */
export async function storedText(db: Database, ...homes: string[]): Promise<[where: string, text: string][]> {
  const asText = (value: unknown): string => (Buffer.isBuffer(value) ? value.toString() : JSON.stringify(value));
  const stored: [string, string][] = [];
  for (const { name, schema } of await db.introspection.getTables()) {
    const { rows } = await sql<object>`select * from ${sql.id(schema!, name)}`.execute(db);
    stored.push([name, rows.flatMap(Object.values).map(asText).join("\n")]);
  }
  const files = homes
    .flatMap((home) => readdirSync(home, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile());
  for (const { parentPath, name } of files) stored.push([name, readFileSync(join(parentPath, name), "utf8")]);
  return stored;
}
