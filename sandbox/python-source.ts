import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildOnce } from "./build-once.js";
import { compileBytecode } from "./environment/compile-bytecode.js";
import type { Interpreter } from "./environment/python-environment.js";

/** A folder of fixbond's own Python code, read once so that the digest is of the bytes that run. */
export interface PythonSource {
  readonly files: ReadonlyMap<string, Buffer>;
  readonly digest: string;
}

export function readPythonSource(folder: string): PythonSource {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".py"));
  const files = new Map(paths.sort().map((path) => [path, readFileSync(join(folder, path))]));
  const hash = createHash("sha256");
  for (const [path, content] of files) hash.update(`${path}\0${content.length}\0`).update(content);
  return { files, digest: hash.digest("hex") };
}

export interface CopyRequest {
  readonly home: string;
  readonly interpreter: Interpreter;
  /** Where a sandbox sees the copy. */
  readonly mountPoint: string;
  readonly signal?: AbortSignal | undefined;
}

/** A cached copy with bytecode. Sandboxes mount it read-only, and would otherwise compile it at every start. */
export async function compiledCopy(source: PythonSource, request: CopyRequest): Promise<string> {
  const { home, interpreter, mountPoint, signal } = request;
  const folder = join(home, "compiled", `${source.digest.slice(0, 32)}-${interpreter.version}`);
  const build = async (draft: string): Promise<void> => {
    for (const [path, content] of source.files) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), content);
    }
    await compileBytecode(interpreter, draft, mountPoint, signal);
  };
  await buildOnce(folder, build, signal);
  return folder;
}
