// Builds `fixbond/client`: a module with types.
import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { build } from "esbuild";

export async function buildClient() {
  rmSync("dist/client/types", { recursive: true, force: true });
  await build({
    entryPoints: ["services/client/index.ts"],
    outfile: "dist/client/index.js",
    bundle: true,
    format: "esm",
    target: "es2023",
    platform: "neutral",
    packages: "external",
  });
  // The client's own tsconfig has no Node types, so this also fails on any use of Node.
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const emit = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--outDir", "dist/client/types"];
  await promisify(execFile)(process.execPath, [tsc, "--project", "services/client", ...emit]).catch((error) => {
    throw new Error(`The client's types do not compile:\n${error.stdout}`, { cause: error });
  });
}
