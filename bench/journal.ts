// `npm run bench:journal -- [ENTRIES]`: appends a second, the time of an inclusion proof, and the peak memory of a
// full verification. It uses a private server of its own, which flushes every commit to disk.
import { spawnSync } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../sandbox/package-root.js";
import { Journal } from "../services/journal/journal.js";
import { proveEntry } from "../services/journal/prove-entry.js";
import { signCheckpoint } from "../services/journal/sign-checkpoint.js";
import { openJournalSigner } from "../services/signing/keys/open-journal-signer.js";
import type { Database } from "../services/store/database.js";
import { openStore } from "../services/store/open-store.js";
import type { SignedCheckpoint } from "../verifier-js/journal/checkpoint.js";
import { leafHash, verifyInclusion } from "../verifier-js/journal/merkle.js";

const ENTRIES = Number(process.argv[2] ?? 1_000_000);
const CALLERS = 64;
const PROOFS = 1000;
const REPORT_PEAK = "process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

const digest = (): string => randomBytes(32).toString("hex");

/** Each caller waits for its entry to be on disk before it sends the next, as the gate does. */
async function appendsASecond(journal: Journal, count: number, callers: number): Promise<number> {
  const started = performance.now();
  let left = count;
  const caller = async (): Promise<void> => {
    while (left-- > 0) {
      await journal.append({
        event_type: "decision",
        actor_id: "service",
        action_type: "receipt.sign",
        target_resource: digest(),
        parameters: { receipt: digest(), facts: digest() },
        decision: "allow",
        policy_version: digest(),
      });
    }
  };
  await Promise.all(Array.from({ length: callers }, caller));
  return (count * 1000) / (performance.now() - started);
}

async function proofTimes(db: Database, checkpoint: SignedCheckpoint): Promise<number[]> {
  const times = [];
  for (let round = 0; round < PROOFS; round++) {
    const [index, started] = [randomInt(checkpoint.size), performance.now()];
    const { entry, inclusion } = await proveEntry(db, index, checkpoint);
    times.push(performance.now() - started);
    if (!verifyInclusion(leafHash(Buffer.from(entry)), index, inclusion, checkpoint))
      throw new Error("A proof is bad.");
  }
  return times.sort((a, b) => a - b);
}

function fixbond(home: string, ...args: string[]): { stdout: string; seconds: number; megabytes: number } {
  const started = performance.now();
  const words = [
    "--import",
    `data:text/javascript,${REPORT_PEAK}`,
    join(packageRoot, "dist/cli.js"),
    ...args,
    "--json",
  ];
  const env = { ...process.env, FIXBOND_HOME: home, DATABASE_URL: "" };
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { env, encoding: "utf8" });
  if (status !== 0) throw new Error(stdout + stderr);
  return { stdout, seconds: (performance.now() - started) / 1000, megabytes: (Number(stderr) * 1024) / 1e6 };
}

function report(what: string, figure: string, target?: string, met?: boolean): void {
  console.log(`${what.padEnd(34)}${figure}${target ? ` (target ${target}: ${met ? "met" : "MISSED"})` : ""}`);
  if (met === false) process.exitCode = 1;
}

if (!Number.isSafeInteger(ENTRIES) || ENTRIES < 1000) throw new Error("Give a number of entries, 1000 or more.");
const home = mkdtempSync(join(tmpdir(), "fixbond-bench-"));
const { db, close } = await openStore(home, undefined);
try {
  console.log(`${ENTRIES} entries; Node ${process.versions.node}; ${cpus().length} x ${cpus()[0]?.model}`);
  const journal = new Journal(db, () => new Date());
  report("Appends a second, 1 caller", (await appendsASecond(journal, 500, 1)).toFixed(0));
  const rate = await appendsASecond(journal, ENTRIES - 500, CALLERS);
  report(`Appends a second, ${CALLERS} callers`, rate.toFixed(0), "1000", rate >= 1000);

  const log = await openJournalSigner(home, new Date());
  const times = await proofTimes(db, await signCheckpoint(db, log, new Date()));
  const [median = NaN, p99 = NaN] = [times[PROOFS / 2], times[PROOFS * 0.99]];
  report("Inclusion proof", `median ${median.toFixed(2)} ms, p99 ${p99.toFixed(2)} ms`, "10 ms", median < 10);

  const path = join(home, "journal.jsonl");
  const exported = fixbond(home, "journal", "export", "--out", path);
  const written = `${(statSync(path).size / 1e6).toFixed(0)} MB in ${exported.seconds.toFixed(1)} s`;
  report("Export", `${written}, peak ${exported.megabytes.toFixed(0)} MB`);
  const { stdout, seconds, megabytes } = fixbond(home, "journal", "verify", path, "--root", log.trust.root);
  if ((JSON.parse(stdout) as { size: number }).size !== ENTRIES) throw new Error("Not every entry was verified.");
  report("Full verification", `${seconds.toFixed(1)} s, peak ${megabytes.toFixed(0)} MB`, "200 MB", megabytes < 200);
} finally {
  await close();
  rmSync(home, { recursive: true, force: true });
}
