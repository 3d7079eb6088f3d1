import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { HostError } from "../../sandbox/host-error.js";
import { Refusal } from "../verdict/diagnostic.js";
import type { Database, Tables } from "./database.js";
import { prepareStatements } from "./prepare-statements.js";

const CONNECT_TIMEOUT_MS = 30_000;
const KEEP_ALIVE_MS = 10_000;
/** A new connection has to prepare its statements again. */
const IDLE_MS = 60_000;

/** A pool that connects when first used. `revive` is called when the server does not answer, before one more try. */
export function connect(url: string, revive?: () => Promise<void>): Database {
  // Without keep-alive, a query to a host that has vanished would keep its place in the pool for good.
  const timeouts = { connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAliveInitialDelayMillis: KEEP_ALIVE_MS };
  const pool = new pg.Pool({
    connectionString: checked(url),
    keepAlive: true,
    idleTimeoutMillis: IDLE_MS,
    ...timeouts,
  });
  // A lost connection fails the query that uses it. Without these listeners it would end the process as well.
  pool.on("error", () => undefined).on("connect", (client) => client.on("error", () => undefined));
  const acquire = async (): Promise<pg.PoolClient> => {
    try {
      return await pool.connect();
    } catch (error) {
      if (!revive) return unreachable(error);
      await revive();
      return pool.connect().catch(unreachable);
    }
  };
  const prepared = prepareStatements();
  const lender = { connect: () => acquire().then(prepared), end: () => pool.end() };
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool: lender }) });
}

function checked(url: string): string {
  try {
    if (/^postgres(ql)?:\/\//.test(url.trim()) && new pg.Client(url.trim()).host) return url.trim();
  } catch {
    // Neither the URL nor the parser's error is shown: both hold the password.
  }
  throw new Refusal("DATABASE_URL_INVALID", "DATABASE_URL is not a PostgreSQL URL.", {
    hint: "Write it as postgresql://USER:PASSWORD@HOST:5432/NAME, with % escapes in the password, or unset it.",
  });
}

function unreachable(cause: unknown): never {
  const { message, code } = cause as NodeJS.ErrnoException;
  const hint = "Check that the server runs, and the host, user, password and name in DATABASE_URL.";
  throw new HostError("DATABASE_UNREACHABLE", `Cannot connect to the database: ${message || code}.`, hint, { cause });
}
