import { join } from "node:path";
import { packageRoot } from "./package-root.js";
import { type PythonSource, readPythonSource } from "./python-source.js";

let source: PythonSource | undefined;

/** The code that sandboxes see as `/bridge`. */
export function bridgeSource(): PythonSource {
  return (source ??= readPythonSource(join(packageRoot, "sandbox/bridge")));
}

/** SHA-256 over the bridge's Python files, in hex. */
export function bridgeDigest(): string {
  return bridgeSource().digest;
}
