import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ServerFolder } from "./server-folder.js";

/** The process that the server's own record names, if that is still a PostgreSQL server. */
export function serverPid({ path }: Pick<ServerFolder, "path">): number | undefined {
  try {
    const pid = parseInt(readFileSync(join(path, "data/postmaster.pid"), "utf8"));
    const [program = ""] = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    return /(^|\/)(postgres|postmaster)$/.test(program) ? pid : undefined;
  } catch {
    return undefined;
  }
}
