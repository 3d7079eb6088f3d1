import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, stop, works } from "../run.mjs";

const REQUIREMENTS = "scripts/setup/python-tools.txt";
const STAMP = join(root, ".venv/installed.txt");

/** A Python of 3.10 or newer that can make a virtual environment. Debian packages that ability apart. */
export function findPython() {
  const names = ["python3", ...[14, 13, 12, 11, 10].map((minor) => `python3.${minor}`)];
  return names.find((name) => works([name, "scripts/setup/can_make_venv.py"]));
}

export function pythonToolsInstalled() {
  const current = existsSync(STAMP) && readFileSync(STAMP).equals(readFileSync(join(root, REQUIREMENTS)));
  // This follows the link to the interpreter, which an upgrade may have removed.
  return current && existsSync(join(root, ".venv/bin/python"));
}

export function installPythonTools() {
  if (pythonToolsInstalled()) return;
  console.error("Installing ruff, mypy, pytest, cryptography, pycryptodome and securesystemslib into .venv/");
  const usable = works([".venv/bin/python", "-m", "pip", "--version"]);
  if (!usable && !run([findPython(), "-m", "venv", "--clear", ".venv"])) stop("Python could not create .venv/.");
  const options = ["--quiet", "--disable-pip-version-check", "--no-compile", "--only-binary", ":all:"];
  if (!run([".venv/bin/python", "-m", "pip", "install", ...options, "-r", REQUIREMENTS])) {
    stop("pip could not install the Python tools. Check the network and pip's index settings.");
  }
  writeFileSync(STAMP, readFileSync(join(root, REQUIREMENTS)));
}
