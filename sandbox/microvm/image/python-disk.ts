import { cpSync, existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { bridgeSource } from "../../bridge-source.js";
import { SUPERVISOR_FOLDER } from "../../bubblewrap/plan.js";
import { buildOnce } from "../../build-once.js";
import { cacheKey } from "../../environment/cache-key.js";
import { minorVersion } from "../../environment/find-interpreter.js";
import type { Interpreter } from "../../environment/python-environment.js";
import { makeReadable } from "../../make-readable.js";
import { packageRoot } from "../../package-root.js";
import { compiledCopy, type PythonSource, readPythonSource } from "../../python-source.js";
import { runTool } from "../../run-tool.js";
import type { MicrovmContext } from "../microvm-context.js";
import { makeDisk } from "./make-disk.js";
import { librariesOf, stage } from "../../host-files/stage.js";

/** The host's packages could hold a fixed release of the library under test. The rest is large and unused. */
const LEFT_OUT = /^((site|dist)-packages|config-[^/]*|idlelib|test\/(?!support|__init__).*)$|\.opt-\d\.pyc$/;

let sources: Record<string, PythonSource> | undefined;

/** fixbond's own code in the guest, by where it is. */
function ownCode(): Record<string, PythonSource> {
  return (sources ??= {
    "/bridge": bridgeSource(),
    [SUPERVISOR_FOLDER]: readPythonSource(join(packageRoot, "sandbox/bubblewrap/supervisor")),
    "/fixbond/agent": readPythonSource(join(packageRoot, "sandbox/microvm/agent")),
  });
}

/** The disk that holds one interpreter, at its host path, and fixbond's own code compiled for it. */
export async function pythonDisk(interpreter: Interpreter, context: MicrovmContext): Promise<string> {
  const { home, parts, signal } = context;
  const digests = Object.values(ownCode()).map(({ digest }) => digest);
  const folder = join(home, "disks", cacheKey(interpreter.executable, interpreter.stamp, digests));
  const build = async (draft: string): Promise<void> => {
    context.onProgress?.(`Packing Python ${interpreter.version} for the microVM`);
    const root = join(draft, "root");
    await mkdir(join(root, "fixbond"), { recursive: true });
    await stageInterpreter(root, interpreter, signal);
    for (const [mountPoint, source] of Object.entries(ownCode())) {
      const copy = await compiledCopy(source, { home, interpreter, mountPoint, signal });
      cpSync(copy, join(root, mountPoint), { recursive: true });
    }
    await writeFile(join(root, "fixbond/python"), interpreter.executable);
    makeReadable(root);
    await makeDisk({ mkfs: parts.mkfs, folder: root, disk: join(draft, "python.erofs"), signal });
    rmSync(root, { recursive: true });
  };
  await buildOnce(folder, build, signal);
  return join(folder, "python.erofs");
}

async function stageInterpreter(root: string, interpreter: Interpreter, signal?: AbortSignal): Promise<void> {
  const { executable, libraries, version } = interpreter;
  const programs = [executable];
  for (const path of libraries.map((folder) => join(folder, `python${minorVersion(version)}`)).filter(existsSync)) {
    const real = realpathSync(path);
    await stage(root, path, (file) => !LEFT_OUT.test(relative(real, file)));
    const names = readdirSync(join(root, real), { recursive: true, encoding: "utf8" });
    programs.push(...names.filter((name) => name.endsWith(".so")).map((name) => join(real, name)));
    // Some installations come without bytecode. What this cannot compile is only slower to import.
    const compile = ["-I", "-S", "-m", "compileall", "-qq", "-d", real, join(root, real)];
    await runTool(executable, compile, { env: {}, signal });
  }
  for (const path of [executable, ...(await librariesOf(programs))]) await stage(root, path);
}
