import type { Check } from "../../sandbox/doctor/examine-host.js";
import { HostError } from "../../sandbox/host-error.js";
import { findPostgres } from "./private-server/find-postgres.js";

/** The doctor's line. It starts and contacts nothing, and is at worst a warning: judging needs no database. */
export async function examinePostgres(url: string | undefined): Promise<Check> {
  const name = "postgresql";
  if (url) return { name, status: "ok", message: "DATABASE_URL names a server, which was not contacted" };
  try {
    const { major, folder } = await findPostgres();
    return { name, status: "ok", message: `${major} in ${folder}` };
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    const message = `${error.message} The journal needs one; \`fixbond check\` does not.`;
    return { name, status: "warning", code: error.code, message, hint: error.hint };
  }
}
