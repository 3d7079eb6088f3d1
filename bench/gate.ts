// Times the gate's decisions on the shipped policy's own examples. Usage: npm run bench:gate [-- DECISIONS]
import { cpus } from "node:os";
import { ACTION_TYPES, ACTIONS } from "../services/gate/actions/actions.js";
import { decide } from "../services/gate/policy/decide.js";
import { parsePolicyFile } from "../services/gate/policy/files/parse-policy-file.js";
import { readPolicyFolder, SHIPPED_POLICY } from "../services/gate/policy/files/read-policy-folder.js";
import { Source } from "../services/gate/policy/files/source.js";
import { loadPolicy } from "../services/gate/policy/load-policy.js";
import { requestOf } from "../services/gate/policy/run-examples.js";
import { solverMemory } from "../services/gate/policy/solver/with-solver.js";

const TARGET_MILLISECONDS = 50;
const count = Number(process.argv[2] ?? 2000);
if (!Number.isInteger(count) || count < 1) throw new Error("Give a number of decisions, such as 2000.");

const files = await readPolicyFolder(SHIPPED_POLICY);
const started = performance.now();
const policy = await loadPolicy(files);
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
console.log(`Load Z3, prove the invariants and run the examples: ${(performance.now() - started).toFixed(0)} ms`);

function requests(byZ3: boolean, allowed: boolean): ReturnType<typeof requestOf>[] {
  return ACTION_TYPES.filter((type) => ACTIONS[type].class >= "R3" === byZ3).flatMap((type) => {
    const { examples = [] } = parsePolicyFile(new Source(type, files[`${type}.yaml`] ?? ""));
    // A malformed request is denied before any rule is looked at, and would flatter the figures.
    const chosen = examples.filter(({ expect, code }) => (expect === "allow") === allowed && code === undefined);
    return chosen.map((example) => requestOf(type, examples[0] ?? example, example));
  });
}

async function measure(label: string, byZ3: boolean, allowed: boolean): Promise<void> {
  const pool = requests(byZ3, allowed);
  const times: number[] = [];
  for (let index = 0; index < count; index++) {
    const { action, facts } = pool[index % pool.length] ?? {};
    const start = performance.now();
    const { code } = await decide(policy, action, facts);
    times.push(performance.now() - start);
    if (code !== (allowed ? "ALLOWED" : "RULES_BROKEN")) throw new Error(`${label}: got ${code}`);
  }
  times.sort((a, b) => a - b);
  const [median = NaN, p99 = NaN] = [0.5, 0.99].map((share) => times[Math.floor(share * count)]);
  const memory = `Z3 holds ${await solverMemory()} bytes, the process ${(process.memoryUsage.rss() / 1e6).toFixed(0)} MB`;
  console.log(`${label}: median ${median.toFixed(2)} ms, p99 ${p99.toFixed(2)} ms; ${memory}`);
  if (median < TARGET_MILLISECONDS) return;
  console.error(`That misses the target of ${TARGET_MILLISECONDS} ms.`);
  process.exitCode = 1;
}

await measure("Plain CEL, allowed", false, true);
await measure("Z3, allowed", true, true);
await measure("Z3, denied with minimal cores", true, false);
