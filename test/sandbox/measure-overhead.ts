// Prints the figures in docs/sandbox.md. Run it with `npx tsx test/sandbox/measure-overhead.ts`.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { runTool } from "../../sandbox/run-tool.js";
import { openRunner } from "./trial.js";

async function measure(label: string, times: number, action: () => Promise<unknown>): Promise<void> {
  const samples: number[] = [];
  while (samples.length < times) {
    const started = performance.now();
    await action();
    samples.push(performance.now() - started);
  }
  console.log(`${label}: ${samples.sort((a, b) => a - b)[times >> 1]!.toFixed(1)} ms, median of ${times}`);
}

const home = mkdtempSync(join(tmpdir(), "fixbond-measure-"));
const environment = async () => buildEnvironment({ home, lock: await resolveEnvironment({ home, requirements: [] }) });
await measure("first environment", 1, environment);
await measure("cached environment", 31, environment);

const idle = { args: ["-c", ""], input: new Uint8Array() };
const { folder } = await environment();
await measure("Python with no sandbox", 31, () => runTool(join(folder, "bin/python"), idle.args));
for (const cgroups of [true, false]) {
  const run = await openRunner(home, { cgroups });
  await measure(`judge and subject, cgroups ${cgroups}`, 31, () => run({ judge: idle, subject: idle }));
}
rmSync(home, { recursive: true });
