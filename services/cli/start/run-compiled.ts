// Importing these would load every part of them, the lazy ones included.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { Script } = process.getBuiltinModule("node:vm");

type Main = (require: NodeJS.Require, url: string) => void;

/** Runs a script of scripts/build-judging.mjs. V8 ignores a code cache that another version of it has made. */
export function runCompiled(url: URL): void {
  const cache = new URL(`${url.href}.cache`);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(url, "utf8"), { filename: url.href, cachedData });
  (script.runInThisContext() as Main)(createRequire(url), url.href);
}
