import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../sandbox/package-root.js";
import { readExportedTask } from "../../services/cli/verify/read-exported-task.js";
import type { ManifestCase } from "../../vectors/generator/manifest.js";
import type { Expectations, Trust } from "../../verifier-js/index.js";

export const vectorPath = (name: string) => join(packageRoot, "vectors", name);
export const readVector = (name: string) => readFileSync(vectorPath(name));

export const cases: ManifestCase[] = JSON.parse(readVector("manifest.json").toString()).cases;

export const caseNamed = (name: string) => cases.find((one) => one.name === name)!;

export async function argumentsOf(one: ManifestCase): Promise<[Buffer, Trust & Expectations]> {
  const content = readVector(one.receipt);
  const padding = Buffer.alloc((one.padTo ?? content.length) - content.length, " ");
  return [
    Buffer.concat([content, padding]),
    {
      root: one.root,
      keys: one.keys === undefined ? undefined : readVector(one.keys),
      decision: one.decision === undefined ? undefined : readVector(one.decision),
      errata: one.errata === undefined ? undefined : readVector(one.errata),
      patch: one.patch === undefined ? undefined : readVector(one.patch),
      task: one.task === undefined ? undefined : await readExportedTask(vectorPath(one.task)),
      expect: one.expect,
    },
  ];
}
