import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isProgram, pathFolders } from "../find-on-path.js";
import { HostError } from "../host-error.js";
import { packageRoot } from "../package-root.js";
import { runTool } from "../run-tool.js";
import type { Interpreter } from "./python-environment.js";

export const OLDEST_MINOR = 10;

/** A sandbox has folders of its own at these paths, so it cannot show an interpreter that lives there. */
const SANDBOX_FOLDERS = /^\/(tmp|run|repo|env|bridge|dev|proc|fixbond)\//;

const described = new Map<string, Interpreter | undefined>();

/** The first interpreter of that version, or else of its minor version. With no version, the first that suits. */
export async function findInterpreter(version?: string, signal?: AbortSignal): Promise<Interpreter> {
  const minor = version === undefined ? undefined : minorVersion(version);
  let sameMinor: Interpreter | undefined;
  for await (const interpreter of hostInterpreters(minor, signal)) {
    if (version === minor || interpreter.version === version) return interpreter;
    sameMinor ??= interpreter;
  }
  if (sameMinor) return sameMinor;
  throw new HostError(
    "PYTHON_MISSING",
    `This host has no Python ${minor ?? `3.${OLDEST_MINOR} or newer`}.`,
    `Install it with the system's package manager, pyenv, or \`uv python install ${minor ?? "3.12"}\`.`,
  );
}

/** Each suitable interpreter on PATH, then those of pyenv and uv. */
export async function* hostInterpreters(minor?: string, signal?: AbortSignal): AsyncGenerator<Interpreter> {
  for (const path of candidates(minor)) {
    const interpreter = described.has(path) ? described.get(path) : await describe(path, signal);
    described.set(path, interpreter);
    if (interpreter && (minor === undefined || minorVersion(interpreter.version) === minor)) yield interpreter;
  }
}

export function minorVersion(version: string): string {
  return version.split(".").slice(0, 2).join(".");
}

export function stillInstalled({ executable, stamp }: Interpreter): boolean {
  return isProgram(executable) && stampOf(executable) === stamp;
}

function stampOf(executable: string): string {
  const { size, mtimeMs } = statSync(executable);
  return `${size}-${Math.floor(mtimeMs)}`;
}

function candidates(minor: string | undefined): string[] {
  const { PYENV_ROOT, UV_PYTHON_INSTALL_DIR, XDG_DATA_HOME } = process.env;
  const managed = [
    join(PYENV_ROOT || join(homedir(), ".pyenv"), "versions"),
    UV_PYTHON_INSTALL_DIR || join(XDG_DATA_HOME || join(homedir(), ".local/share"), "uv/python"),
  ].flatMap((root) => newestFirst(root).map((name) => join(root, name, "bin")));
  const onPath = [...pathFolders(), "/usr/local/bin", "/usr/bin"];
  const versioned = (folder: string): string[] =>
    (minor ? [`python${minor}`] : newestFirst(folder).filter((name) => /^python3\.\d\d$/.test(name))).map((name) =>
      join(folder, name),
    );
  const paths = [...onPath.map((folder) => join(folder, "python3")), ...[...onPath, ...managed].flatMap(versioned)];
  return [...new Set(paths)].filter(isProgram);
}

function newestFirst(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => /3\.\d/.test(name));
    return names.sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  } catch {
    return [];
  }
}

async function describe(path: string, signal: AbortSignal | undefined): Promise<Interpreter | undefined> {
  const script = join(packageRoot, "sandbox/environment/describe_interpreter.py");
  const { status, stdout } = await runTool(path, ["-I", "-S", script], { signal });
  // A pyenv shim fails for a version that is not selected.
  if (status !== 0 || !stdout.startsWith("{")) return undefined;
  const { standard, ...found } = JSON.parse(stdout) as Omit<Interpreter, "stamp"> & { standard: boolean };
  const recent = Number(found.version.split(".")[1]) >= OLDEST_MINOR;
  if (!standard || !recent || SANDBOX_FOLDERS.test(found.executable)) return undefined;
  return { ...found, stamp: stampOf(found.executable) };
}
