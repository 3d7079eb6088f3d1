import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { minorVersion } from "./find-interpreter.js";
import type { Interpreter } from "./python-environment.js";

/** The first line that uv gives a script, or the three that it uses when the interpreter's path is awkward. */
const PYTHON_SHEBANG = /^#!(\/bin\/sh\n'''exec' .*\n' '''|.*python.*)\n/;

/** Turns a folder of installed wheels into a virtual environment that works at `/env`. */
export function makeVirtual(folder: string, { executable, version }: Interpreter): void {
  const bin = join(folder, "bin");
  mkdirSync(bin, { recursive: true });
  for (const entry of readdirSync(bin, { withFileTypes: true })) {
    if (entry.isFile()) repointScript(join(bin, entry.name));
  }
  const pythons = ["python", "python3", `python${minorVersion(version)}`].map((name) => join(bin, name));
  const settings = join(folder, "pyvenv.cfg");
  // A wheel may have put files of its own at these names.
  for (const path of [...pythons, settings, join(bin, "pyvenv.cfg")]) rmSync(path, { recursive: true, force: true });
  for (const path of pythons) symlinkSync(executable, path);
  writeFileSync(
    settings,
    `home = ${dirname(executable)}\ninclude-system-site-packages = false\nversion = ${version}\n`,
  );
}

function repointScript(path: string): void {
  const text = readFileSync(path, "latin1");
  if (PYTHON_SHEBANG.test(text)) writeFileSync(path, text.replace(PYTHON_SHEBANG, "#!/env/bin/python\n"), "latin1");
}
