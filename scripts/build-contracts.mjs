// Writes services/escrow/generated. With --check it writes nothing, and fails if a module is stale.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { generate } from "./contracts/generate.mjs";
import { root, stop } from "./run.mjs";

for (const { path, text } of await generate().catch((error) => stop(error.message))) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  if (process.argv.includes("--check")) stop(`${relative(root, path)} is stale. Run \`npm run contracts\`.`);
  writeFileSync(path, text);
}
