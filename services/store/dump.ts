import { join } from "node:path";
import { sql } from "kysely";
import pg from "pg";
import { isProgram } from "../../sandbox/find-on-path.js";
import { HostError } from "../../sandbox/host-error.js";
import { runTool } from "../../sandbox/run-tool.js";
import type { Store } from "./open-store.js";
import { postgresFolders } from "./private-server/find-postgres.js";

type Tool = "pg_dump" | "pg_restore";

/** One snapshot of the database, less the schema `without`. Writers go on meanwhile. */
export function dumpDatabase(store: Store, path: string, without: string, signal?: AbortSignal): Promise<void> {
  return run("pg_dump", store, ["--format=custom", `--exclude-schema=${without}`, `--file=${path}`], signal);
}

/** All or nothing. The tables become the connecting user's. */
export function loadDatabase(store: Store, path: string, signal?: AbortSignal): Promise<void> {
  return run("pg_restore", store, ["--single-transaction", "--no-owner", "--no-privileges", path], signal);
}

/** Other users of the host can read a command line, so a URL goes there without its password. */
export function withoutPassword(url: string): string {
  const [place = "", query = ""] = url.split(/\?(.*)/s);
  const kept = query.split("&").filter((part) => part !== "" && !new URLSearchParams(part).has("password"));
  return place.replace(/^(\w+:\/\/[^:/]*):[^/]*@/, "$1@") + (kept.length > 0 ? `?${kept.join("&")}` : "");
}

async function run(tool: Tool, store: Store, args: string[], signal: AbortSignal | undefined): Promise<void> {
  const url = store.url.trim();
  const { password } = new pg.Client(url);
  const env = { ...process.env, ...(password && { PGPASSWORD: password }) };
  const login = ["--no-password", `--dbname=${withoutPassword(url)}`];
  const { status, stderr } = await runTool(await findTool(tool, store), [...login, ...args], { env, signal });
  if (status === 0) return;
  // Later lines can quote a row.
  const hint = "Check that the disk has room, and that the user in DATABASE_URL owns the database.";
  throw new HostError("BACKUP_TOOL_FAILED", `${tool} failed: ${stderr.trim().split("\n")[0]}`, hint);
}

/** The nearest to the server's version: an older one refuses it, and a newer one can use statements that it lacks. */
async function findTool(tool: Tool, { db }: Store): Promise<string> {
  const { rows } = await sql<{ server_version: string }>`show server_version`.execute(db);
  const wanted = parseInt(rows[0]?.server_version ?? "");
  const found = [];
  for (const path of postgresFolders().map((folder) => join(folder, tool))) {
    if (!isProgram(path)) continue;
    const major = Number(/\(PostgreSQL\) (\d+)/.exec((await runTool(path, ["--version"])).stdout)?.[1]);
    if (major === wanted) return path;
    if (major > wanted) found.push({ path, major });
  }
  const [nearest] = found.sort((a, b) => a.major - b.major);
  if (nearest) return nearest.path;
  const hint = `Install the package postgresql-client-${wanted}, or name its folder in FIXBOND_POSTGRES_BIN.`;
  throw new HostError("POSTGRES_MISSING", `No ${tool} for PostgreSQL ${wanted} is installed.`, hint);
}
