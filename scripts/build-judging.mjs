// Builds `fixbond check` and `fixbond screen` into one script, with V8's code cache. services/cli/start runs it.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

const SCRIPT = "dist/judging.cjs";
const CACHE = `${SCRIPT}.cache`;

/** The libraries that every check loads. Any other stays outside, and is loaded if it is needed. */
const BUNDLED = /^(@noble\/|(canonicalize|commander|smol-toml|yaml|zod)$)/;

const libraries = {
  name: "libraries",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path }) => (BUNDLED.test(path) ? undefined : { path, external: true }));
    // zod's messages in 60 other languages are a fifth of the script, and no bundler can tell that they are unused.
    bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

export async function buildJudging() {
  // V8 tells a stale cache only by the script's length.
  rmSync(CACHE, { force: true });
  await build({
    entryPoints: ["./services/cli/start/judging.ts"],
    outfile: SCRIPT,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    plugins: [libraries],
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "scriptUrl" },
    banner: { js: '(function (require, scriptUrl) { "use strict";' },
    footer: { js: "})" },
  });
  // Otherwise the cache would hold only the top level. It is valid only under the flags that it is written with.
  setFlagsFromString("--no-lazy");
  const script = new Script(readFileSync(SCRIPT, "utf8"));
  setFlagsFromString("--lazy");
  writeFileSync(CACHE, script.createCachedData());
}
