// `npm run bench:verify`: receipts verified a second on one thread. Only the root, the list and the key are checked
// once. Every call parses the receipt, checks that R has prime order, and verifies the signature.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../sandbox/package-root.js";
import { createVerifier } from "../verifier-js/index.js";
import { issueReceipts } from "./verify-receipts.js";

const TARGET = 100;
const ROUNDS = 5;
const PASSES = 150;

/** Receipts a second, by the clock and by processor time. The two differ on a busy host. */
interface Rates {
  wall: number;
  cpu: number;
}

function measure(root: string, receipts: readonly Uint8Array[]): Rates {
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

function measurePython(root: string, paths: readonly string[]): { runtime: string; rounds: Rates[] } {
  const words = [join(packageRoot, "bench/verify.py"), String(ROUNDS), String(PASSES), root, ...paths];
  const env = { ...process.env, PYTHONPATH: join(packageRoot, "verifier-py") };
  const printed = execFileSync(join(packageRoot, ".venv/bin/python"), words, { env, encoding: "utf8" });
  return JSON.parse(printed) as { runtime: string; rounds: Rates[] };
}

function report(runtime: string, rounds: readonly Rates[]): void {
  const [wall, cpu] = [median(rounds.map((round) => round.wall)), median(rounds.map((round) => round.cpu))];
  console.log(`${runtime}: ${wall} receipts a second (${cpu} a second of processor time)`);
  if (wall < TARGET) process.exitCode = 1;
}

const folder = mkdtempSync(join(tmpdir(), "fixbond-bench-"));
try {
  const { root, paths } = issueReceipts(folder);
  const receipts = paths.map((path) => readFileSync(path));
  console.log(`${cpus()[0]?.model}, median of ${ROUNDS} rounds, target ${TARGET}`);
  const rounds = Array.from({ length: ROUNDS }, () => measure(root, receipts));
  report(`JavaScript on Node ${process.versions.node}`, rounds);
  const python = measurePython(root, paths);
  report(python.runtime, python.rounds);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
