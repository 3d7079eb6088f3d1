// Bundles the command into dist/. Each command's code is its own chunk, loaded only when it runs.
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { buildClient } from "./build-client.mjs";
import { buildJudging } from "./build-judging.mjs";
import { buildVerifier } from "./build-verifier.mjs";
import { buildWeb } from "./build-web.mjs";

// A chunk is named by its content, so those of earlier builds would be packed too.
rmSync("dist/chunks", { recursive: true, force: true });
await build({
  entryPoints: { cli: "services/cli/start/entry.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
});
chmodSync("dist/cli.js", 0o755);
await Promise.all([buildJudging(), buildVerifier(), buildClient(), buildWeb()]);
