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

/** Receipts a second, by the clock and by processor time. The two differ on a busy host. */
function measure(root: string, receipts: readonly Uint8Array[]): { wall: number; cpu: number } {
  const [started, used] = [performance.now(), process.cpuUsage()];
  const verify = createVerifier({ root });
  for (let pass = 0; pass < PASSES; pass++) {
    for (const receipt of receipts) {
      const result = verify(receipt);
      if (!result.valid) throw new Error(result.message);
    }
  }
  const { user, system } = process.cpuUsage(used);
  const count = PASSES * receipts.length;
  return { wall: (count * 1e3) / (performance.now() - started), cpu: (count * 1e6) / (user + system) };
}

function median(rates: readonly number[]): number {
  return Math.floor(rates.toSorted((a, b) => a - b)[rates.length >> 1] ?? 0);
}

const folder = mkdtempSync(join(tmpdir(), "fixbond-bench-"));
try {
  const { root, paths } = issueReceipts(folder);
  const receipts = paths.map((path) => readFileSync(path));
  const rounds = Array.from({ length: ROUNDS }, () => measure(root, receipts));
  const [wall, cpu] = [median(rounds.map((round) => round.wall)), median(rounds.map((round) => round.cpu))];
  console.log(`${cpus()[0]?.model}, Node ${process.versions.node}, median of ${ROUNDS} rounds, target ${TARGET}`);
  console.log(`JavaScript: ${wall} receipts a second (${cpu} a second of processor time)`);
  if (wall < TARGET) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
