import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeNoPatchStatement } from "../../services/signing/make-service-statement.js";
import { exportTask } from "../../services/verdict/screening/export-task.js";
import { fileDigests, jsonDigest } from "../../services/verdict/screening/seal.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { packageRoot } from "../../sandbox/package-root.js";
import { signed } from "../../vectors/generator/receipts.js";
import { PAYEE, POLICY, TERMS } from "../../vectors/generator/service-receipts.js";
import { SEAL } from "../../vectors/generator/task.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { workspace } from "./workspace.js";

const example = join(packageRoot, "examples/billsplit");

test.each([
  ["a patch that is refused bears it out", "This is no patch.\n", { status: 0, result: "same" }],
  [
    "a patch that applies leaves it open",
    readFileSync(join(example, "reference.patch")),
    { status: 2, result: "unsure" },
  ],
])("replaying NO_ACCEPTABLE_PATCH: %s", (_name, patch, expected) => {
  const { folder, save, fixbond } = workspace();
  const task = loadTask(example);
  const seal = { ...SEAL, files: fileDigests(task, SEAL.salt) };
  exportTask(task, seal, join(folder, "sealed"));
  const terms = { ...TERMS, task: jsonDigest(seal) };
  const job = { terms, payee: PAYEE, policy: POLICY, approved: false, secondCheck: "agree" } as const;
  const receipt = signed(canonicalBytes(makeNoPatchStatement(seal, sha256(patch), job, new Date())));
  const files = [save("receipt.json", JSON.stringify(receipt)), "sealed", save("fix.patch", patch)];
  const { status, stdout } = fixbond(["replay", ...files, "--json"]);
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({ ...expected, signatureChecked: false });
});
