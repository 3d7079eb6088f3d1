// `npm run bench:service [-- PART…]`: the built `fixbond serve` against its targets. docs/benchmarks.md has the method.
import { cpus, loadavg } from "node:os";
import { backlog } from "./parts/backlog.js";
import { largeTasks } from "./parts/large-tasks.js";
import { latency } from "./parts/latency.js";
import { reads } from "./parts/reads.js";
import { scaling } from "./parts/scaling.js";
import { megabytes } from "./process-use.js";
import { report } from "./report.js";
import { openStage } from "./stage.js";

const MOST_MEGABYTES = 400;
/** They share one service. The backlog is never judged, so it comes last. */
const PARTS = { latency, workers: scaling, reads, memory: largeTasks, backlog };

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) throw new Error(`${unknown} is none of the parts: ${Object.keys(PARTS).join(", ")}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}, load ${loadavg()[0]?.toFixed(1)}`);
const stage = await openStage();
try {
  const { pid } = stage.service;
  report("Memory, with one task screened", `${megabytes(pid, "VmRSS")} MB`);
  for (const [name, part] of Object.entries(PARTS)) {
    if (asked.length > 0 && !asked.includes(name)) continue;
    console.log(`\n${name}`);
    await part(stage);
    const peak = megabytes(pid, "VmHWM");
    report("Peak memory so far", `${peak} MB`, { target: `under ${MOST_MEGABYTES}`, met: peak < MOST_MEGABYTES });
  }
} finally {
  await stage.close();
}
console.log(`\nIt took ${process.uptime().toFixed(0)} s.`);
