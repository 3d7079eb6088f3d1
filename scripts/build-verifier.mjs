// Builds `fixbond/verifier`: a module with types, and one self-contained file for pages that have no bundler.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { build } from "esbuild";

export async function buildVerifier() {
  const shared = { entryPoints: ["verifier-js/index.ts"], bundle: true, format: "esm", target: "es2023" };
  await build({ ...shared, outfile: "dist/verifier/index.js", platform: "neutral", packages: "external" });
  await build({ ...shared, outfile: "dist/verifier/browser.js", platform: "browser", minify: true });
  // The verifier's own tsconfig has no Node types, so this also fails on any use of Node.
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const emit = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--outDir", "dist/verifier/types"];
  execFileSync(process.execPath, [tsc, "--project", "verifier-js", ...emit], { stdio: "inherit" });
}
