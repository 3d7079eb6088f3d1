// `npm run vectors`: writes the conformance vectors and the JSON Schemas.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { format } from "prettier";
import { packageRoot } from "../../sandbox/package-root.js";
import { GENERATED, generateVectors } from "./generate.js";
import { SCHEMAS } from "./schemas.js";

const files = generateVectors();
for (const name of GENERATED) rmSync(join(packageRoot, "vectors", name), { recursive: true, force: true });
for (const [name, { kind, content }] of files) {
  const path = join(packageRoot, "vectors", name);
  mkdirSync(dirname(path), { recursive: true });
  if (kind === "link") symlinkSync(content, path);
  else writeFileSync(path, content, { mode: kind === "executable" ? 0o755 : 0o644 });
}

mkdirSync(join(packageRoot, "docs/schemas"), { recursive: true });
for (const [name, schema] of Object.entries(SCHEMAS)) {
  const text = await format(JSON.stringify(schema), { parser: "json", printWidth: 120 });
  writeFileSync(join(packageRoot, "docs/schemas", name), text);
}
