import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { packageRoot } from "../../sandbox/package-root.js";

export interface Finished {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface OrdinaryUser {
  readonly uid: number;
  /** The user's HOME and working folder. */
  readonly folder: string;
  /** The user's FIXBOND_HOME, which does not exist at first. */
  readonly home: string;
  /** The user's own copy of the built package. */
  readonly packageFolder: string;
  /** Gives the user a copy of a file or folder, and returns its path. */
  copyIn(path: string): string;
  /** Runs the built CLI. */
  fixbond(args: readonly string[], input?: string): Promise<Finished>;
  node(args: readonly string[], input?: string): Promise<Finished>;
  remove(): void;
}

/** An id needs no account to be used. This one is not the id that root's sandboxes run as. */
const SPARE_ID = 65532;

/**
 * Someone who is not root: a spare id when the tests run as root, and otherwise whoever runs them. The checkout and
 * Node may be in a folder that only root can enter, so the user gets copies. Python must be one that all can read.
 */
export function ordinaryUser(): OrdinaryUser {
  const id = process.getuid!() === 0 ? SPARE_ID : undefined;
  // Not TMPDIR, which may be private too.
  const folder = mkdtempSync("/tmp/fixbond-user-");
  const home = join(folder, "fixbond-home");
  const packageFolder = join(folder, "package");
  const handOver = (): void => void (id && execFileSync("chown", ["-hR", `${id}:${id}`, folder]));
  const copyIn = (path: string): string => {
    const copy = join(mkdtempSync(join(folder, "copy-")), basename(path));
    cpSync(path, copy, { recursive: true, verbatimSymlinks: true });
    handOver();
    return copy;
  };

  mkdirSync(packageFolder);
  // Types and source maps are most of the dependencies' files.
  const pack = 'tar -c --exclude="*.ts" --exclude="*.map" "$@" | tar -x -C "$0"';
  const paths = ["package.json", "dist", "sandbox", ...runtimeDependencies()];
  execFileSync("sh", ["-c", pack, packageFolder, ...paths], { cwd: packageRoot });
  handOver();
  const nodePath = id && !process.execPath.startsWith("/usr/") ? copyIn(process.execPath) : process.execPath;

  const inherited = Object.entries(process.env).filter(([name]) => !/^(XDG_|PYENV_|TMPDIR$|UV_CACHE_DIR$)/.test(name));
  const env = { ...Object.fromEntries(inherited), ...(id ? { HOME: folder } : {}), FIXBOND_HOME: home };
  const node = (args: readonly string[], input?: string): Promise<Finished> =>
    new Promise((resolve, reject) => {
      const child = spawn(nodePath, args, { cwd: folder, env, uid: id, gid: id });
      const output = { stdout: "", stderr: "" };
      child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
      child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
      child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
      child.stdin.end(input);
    });

  return {
    uid: id ?? process.getuid!(),
    folder,
    home,
    packageFolder,
    copyIn,
    node,
    fixbond: (args, input) => node([join(packageFolder, "dist/cli.js"), ...args], input),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}

function runtimeDependencies(): string[] {
  const lock = JSON.parse(readFileSync(join(packageRoot, "package-lock.json"), "utf8"));
  return Object.entries<{ dev?: boolean }>(lock.packages)
    .filter(([path, { dev }]) => path !== "" && !dev && existsSync(join(packageRoot, path)))
    .map(([path]) => path);
}
