import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { HostError } from "../../../sandbox/host-error.js";
import { findPostgres } from "./find-postgres.js";
import { withKeeper } from "./keeper.js";
import { LockFile } from "./lock-file.js";
import { AS_DESCRIPTOR_3, type ServerFolder, serverOwner } from "./server-folder.js";
import { serverPid } from "./server-pid.js";

export const USER = "fixbond";

const SETTINGS = [
  "listen_addresses=",
  "port=5432",
  `unix_socket_directories=${AS_DESCRIPTOR_3}`,
  "logging_collector=off",
  // A failed statement, and the detail of its error, can quote a secret.
  "log_min_error_statement=panic",
  "log_error_verbosity=terse",
];

// Only the folder's owner can reach the socket, so there is no password to keep.
const INITDB = [`--username=${USER}`, "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--locale=C"];

/** Starts the server, making its data first if there is none. Each of its processes inherits the lock `running`. */
export async function startServer(folder: ServerFolder, running: LockFile): Promise<void> {
  const versionFile = join(folder.path, "data/PG_VERSION");
  const isNew = !existsSync(versionFile);
  const postgres = await findPostgres(isNew ? undefined : parseInt(readFileSync(versionFile, "utf8")));
  const owner = await serverOwner(folder);
  const [users, log] = [new LockFile(join(folder.control, "users.lock")), openLog(folder)];
  // In a session of its own, since other commands may use it after this one's terminal has sent Ctrl-C.
  const run = ([file = "", ...args]: string[]): ChildProcess =>
    spawn(file, args, {
      ...owner,
      cwd: "/",
      env: { PATH: "/usr/bin:/bin" },
      detached: true,
      stdio: ["ignore", log, log, folder.descriptor, users.descriptor, running.descriptor],
    });
  try {
    if (isNew) {
      // Made under another name, so that an interrupted start leaves no half-made database.
      rmSync(join(folder.path, "draft"), { recursive: true, force: true });
      const initdb = run([
        ...withAccount(),
        join(postgres.folder, "initdb"),
        "-D",
        `${AS_DESCRIPTOR_3}/draft`,
        ...INITDB,
      ]);
      if ((await once(initdb, "exit"))[0] !== 0) throw startFailure(folder);
      renameSync(join(folder.path, "draft"), join(folder.path, "data"));
      fsyncSync(folder.descriptor);
    }
    removeStaleLocks(folder);
    const server = [
      join(postgres.folder, "postgres"),
      "-D",
      `${AS_DESCRIPTOR_3}/data`,
      ...SETTINGS.map((one) => `--${one}`),
    ];
    const keeper = run(withKeeper(server));
    await once(keeper, "spawn");
    keeper.unref();
  } catch (error) {
    throw error instanceof HostError ? error : startFailure(folder, (error as Error).message);
  } finally {
    users.close();
    closeSync(log);
  }
}

export function startFailure({ control }: ServerFolder, cause?: string): HostError {
  const log = join(control, "server.log");
  const lastLines = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").slice(-4).join("\n") : "";
  const hint = `Read ${log}. With DATABASE_URL, fixbond uses another server.`;
  return new HostError("POSTGRES_FAILED", `The private database did not start:\n${cause ?? lastLines}`, hint);
}

function openLog({ control }: ServerFolder): number {
  const log = join(control, "server.log");
  if (existsSync(log)) renameSync(log, join(control, "server.previous.log"));
  return openSync(log, "a", 0o600);
}

/** After a crash or a restart of the host, another process may have the id in these files, and the server would give up. */
function removeStaleLocks(folder: ServerFolder): void {
  if (serverPid(folder) !== undefined) return;
  for (const name of ["data/postmaster.pid", ".s.PGSQL.5432.lock"]) rmSync(join(folder.path, name), { force: true });
}

/** initdb insists that its user has a name. One that has none, as in many containers, appears to it as `nobody`. */
function withAccount(): string[] {
  try {
    userInfo();
    return [];
  } catch {
    return ["unshare", "--map-user=65534"];
  }
}
