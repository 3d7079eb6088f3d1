import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { isProgram, pathFolders } from "../../../sandbox/find-on-path.js";
import { HostError } from "../../../sandbox/host-error.js";
import { runTool } from "../../../sandbox/run-tool.js";

export interface Postgres {
  /** Holds `postgres` and `initdb`. */
  readonly folder: string;
  readonly major: number;
}

const OLDEST = 13;

/** The system's newest server, or the one of a given major version: a data folder opens under no other. */
export async function findPostgres(major?: number): Promise<Postgres> {
  const folders = postgresFolders().filter((folder) =>
    ["postgres", "initdb"].every((name) => isProgram(join(folder, name))),
  );
  const found = (await Promise.all(folders.map(examine))).filter((one) => one.major >= OLDEST);
  const chosen = found.sort((a, b) => b.major - a.major).find((one) => one.major === (major ?? one.major));
  if (chosen) return chosen;
  if (major !== undefined && found.length > 0) {
    const hint = `Install PostgreSQL ${major} again, then move the data with pg_dump if you want a newer one.`;
    throw new HostError("POSTGRES_VERSION", `The private database needs PostgreSQL ${major}, which is gone.`, hint);
  }
  const hint = "Install the package postgresql (or postgresql-server), or set DATABASE_URL or FIXBOND_POSTGRES_BIN.";
  throw new HostError("POSTGRES_MISSING", `No PostgreSQL server of version ${OLDEST} or newer is installed.`, hint);
}

/** Most distributions keep the server off PATH, in a folder for each version. */
export function postgresFolders(): string[] {
  if (process.env.FIXBOND_POSTGRES_BIN) return [resolve(process.env.FIXBOND_POSTGRES_BIN)];
  const versioned = (parent: string, name: RegExp, below: string): string[] =>
    (existsSync(parent) ? readdirSync(parent) : [])
      .filter((one) => name.test(one))
      .map((one) => join(parent, one, below));
  return [
    ...versioned("/usr/lib/postgresql", /^\d+$/, "bin"),
    ...versioned("/usr/lib", /^postgresql\d+$/, "bin"),
    ...versioned("/usr/libexec", /^postgresql\d+$/, "."),
    ...versioned("/usr", /^pgsql-\d+$/, "bin"),
    ...pathFolders(),
  ];
}

async function examine(folder: string): Promise<Postgres> {
  const { stdout } = await runTool(join(folder, "postgres"), ["--version"]);
  return { folder, major: Number(/\(PostgreSQL\) (\d+)/.exec(stdout)?.[1] ?? 0) };
}
