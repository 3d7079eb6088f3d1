import { chownSync, constants, mkdirSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { HostError } from "../../../sandbox/host-error.js";
import { runTool } from "../../../sandbox/run-tool.js";

/**
 * The server's folder is reached through an open descriptor, as /proc/PID/fd/N. So a socket's path stays under the
 * kernel's 107 bytes however deep the data folder lies, and root's server needs no right to the folders above it.
 */
export const AS_DESCRIPTOR_3 = "/proc/self/fd/3";

export interface ServerFolder {
  /** The locks and the log, which stay the caller's. */
  readonly control: string;
  /** The data and the socket, which are the server's. */
  readonly path: string;
  readonly descriptor: number;
}

export function openServerFolder(home: string): ServerFolder {
  const control = join(home, "database");
  const path = join(control, "server");
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return { control, path, descriptor: openSync(path, constants.O_RDONLY | constants.O_DIRECTORY) };
  } catch (cause) {
    const hint = "Set FIXBOND_HOME to a folder that you can write to.";
    throw new HostError("HOME_UNUSABLE", `Cannot use the database's folder ${path}.`, hint, { cause });
  }
}

/** Whom the server runs as, if not the caller. It refuses to be root, so root hands the folder to `postgres`. */
export async function serverOwner({ path }: ServerFolder): Promise<{ uid?: number; gid?: number }> {
  if (process.geteuid?.() !== 0) return {};
  if (statSync(path).uid === 0) {
    const [uid, gid] = await Promise.all([postgresId("-u"), postgresId("-g")]);
    chownSync(path, uid, gid);
  }
  const { uid, gid } = statSync(path);
  return { uid, gid };
}

async function postgresId(flag: string): Promise<number> {
  const { status, stdout } = await runTool("id", [flag, "postgres"]);
  if (status === 0) return Number(stdout);
  const hint = "Run `useradd --system postgres`, or run fixbond as an ordinary user.";
  throw new HostError("POSTGRES_NO_ACCOUNT", "PostgreSQL does not run as root, and there is no user postgres.", hint);
}
