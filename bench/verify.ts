// `npm run bench:verify`: receipts verified a second on one thread. Only the root, the list and the key are checked
// once. Every call parses the receipt, checks that R has prime order, and verifies the signature.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { createVerifier } from "../verifier-js/index.js";
import { issueReceipts } from "./verify-receipts.js";

const TARGET = 100;
const ROUNDS = 5;
const PASSES = 150;

function measure(root: string, receipts: readonly Uint8Array[]): number {
  const started = performance.now();
  const verify = createVerifier({ root });
  for (let pass = 0; pass < PASSES; pass++) {
    for (const receipt of receipts) {
      const result = verify(receipt);
      if (!result.valid) throw new Error(result.message);
    }
  }
  return Math.round((PASSES * receipts.length * 1000) / (performance.now() - started));
}

const folder = mkdtempSync(join(tmpdir(), "fixbond-bench-"));
try {
  const { root, paths } = issueReceipts(folder);
  const receipts = paths.map((path) => readFileSync(path));
  const rates = Array.from({ length: ROUNDS }, () => measure(root, receipts)).sort((a, b) => a - b);
  const median = rates[ROUNDS >> 1] ?? 0;
  console.log(`${cpus()[0]?.model}, Node ${process.versions.node}`);
  console.log(`JavaScript: ${median} receipts a second (median of ${rates.join(", ")}; target ${TARGET})`);
  if (median < TARGET) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
