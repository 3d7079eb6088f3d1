import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Interpreter } from "../environment/python-environment.js";
import { HostError } from "../host-error.js";

/** Not the whole of /usr: projects, and so tasks, are often kept in /usr/src, /usr/local and /usr/share. */
const SYSTEM = [
  ...["bin", "sbin", "lib", "lib64", "libexec"].flatMap((name) => [`/usr/${name}`, `/${name}`]),
  "/usr/share/zoneinfo",
  "/etc/alternatives",
  "/etc/ld.so.cache",
];

export interface SystemView {
  /** bubblewrap options that show the host's part of the system to the outer sandbox. */
  readonly outer: readonly string[];
  /** Those that show all of that, but no more, to an inner one. */
  readonly inner: readonly string[];
}

/** The host's programs and libraries, and one interpreter, read-only and at their usual paths. */
export function systemView(interpreter: Interpreter, home: string): SystemView {
  const system = SYSTEM.filter((path) => existsSync(path));
  const links = system.filter((path) => dirname(path) === "/" && lstatSync(path).isSymbolicLink());
  const own = [...interpreter.libraries, interpreter.executable].filter((path) => !isWithin(path, system));
  const shown = [...system.filter((path) => !links.includes(path)), ...own];
  refuseExposed(home, shown);

  // Packages on the host could include a fixed release of the very library under test.
  const packages = [...interpreter.sitePackages, ...shown.map((path) => join(path, "node_modules"))];
  const hidden = [...packages, "/usr/lib/python3/dist-packages"]
    .filter((path) => existsSync(path))
    .map((path) => (isWithin(realpathSync(path), shown) && !isWithin(path, own) ? realpathSync(path) : path))
    .filter((path) => isWithin(path, shown));
  const linking = links.flatMap((path) => ["--symlink", readlinkSync(path), path]);
  const tops = new Set(["/etc", ...shown.map((path) => `/${path.split("/")[1]}`)]);
  return {
    outer: [
      ...[...new Set(["/etc", ...shown.flatMap(ancestors)])].flatMap((path) => ["--dir", path]),
      ...shown.flatMap((path) => ["--ro-bind", path, path]),
      ...linking,
      ...[...new Set(hidden)].flatMap((path) => ["--tmpfs", path]),
    ],
    inner: [...[...tops].flatMap((path) => ["--ro-bind", path, path]), ...linking],
  };
}

export function refuseExposed(home: string, shown: readonly string[]): void {
  const real = shown.map((path) => realpathSync(path));
  if (!isWithin(realpathSync(home), real)) return;
  const message = `The data folder ${home} lies in a system folder that every sandbox can read.`;
  throw new HostError("HOME_EXPOSED", message, "Set FIXBOND_HOME to a folder outside the system's and Python's own.");
}

function isWithin(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => path === folder || path.startsWith(`${folder}/`));
}

function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === "/" ? [] : [...ancestors(parent), parent];
}
