// `npm run bench:profile -- FOLDER [PROJECT...]`: where the processor's time goes in the suites of `bench:suites`.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { openSandbox } from "../../sandbox/open-sandbox.js";
import type { Program, RunRequest, RunResult } from "../../sandbox/sandbox.js";
import { openHome } from "../../services/cli/home.js";
import { pytestRunner } from "../../services/verdict/runner/pytest-runner.js";
import { report } from "../service/report.js";
import { complain } from "../suites/complain.js";
import { listProjects, loadProject } from "../suites/project.js";

const SAMPLER = readFileSync(join(import.meta.dirname, "sample.py"), "utf8");
const secondsSchema = z.record(z.string(), z.number());

function sampled({ args, input }: Program): Program {
  return { args: ["-c", SAMPLER, ...args.slice(1)], input };
}

interface Profile {
  /** Seconds by part, of the judge and the subject together. */
  readonly parts: ReadonlyMap<string, number>;
  readonly tests: number;
  readonly roundTrips: number;
}

async function profile(folder: string, home: string): Promise<Profile> {
  const task = loadProject(folder);
  const environment = await buildEnvironment({ home, lock: await resolveEnvironment({ home, ...task.settings }) });
  const sandbox = await openSandbox("bubblewrap", home);
  const parts = new Map<string, number>();
  async function run({ judge, subject, ...request }: RunRequest): Promise<RunResult> {
    const programs = { judge: sampled(judge), ...(subject && { subject: sampled(subject) }) };
    const result = await sandbox.run({ ...request, ...programs });
    for (const output of Object.values(result.output)) {
      const line = /^seconds (.*)$/m.exec(output)?.[1];
      if (line === undefined) throw new Error(`The run gave no profile (${result.ending.kind}).\n${output}`);
      for (const [part, seconds] of Object.entries(secondsSchema.parse(JSON.parse(line)))) {
        parts.set(part, (parts.get(part) ?? 0) + seconds);
      }
    }
    return result;
  }
  const runner = pytestRunner(task, { sandbox: { description: sandbox.description, run }, environment });
  const mode = { kind: "recording", stopChattyTests: false } as const;
  const { tests, delegations } = await runner.run({ code: task.repo, mode, limits: { seconds: 1800, memoryMb: 4096 } });
  // The judge counts what it sends, which is one message of each round trip.
  return { parts, tests: tests.size, roundTrips: Number(delegations["\n\nmessages"]?.times?.[0]) };
}

function print(name: string, { parts, tests, roundTrips }: Profile): void {
  const sorted = [...parts].sort(([, a], [, b]) => b - a);
  const total = sorted.reduce((sum, [, seconds]) => sum + seconds, 0);
  console.log(`${name}: ${tests} tests, ${roundTrips} round trips, ${total.toFixed(2)} s of processor time`);
  for (const [part, seconds] of sorted) report(part, `${((100 * seconds) / total).toFixed(0)}%`);
}

const [typed, ...picked] = process.argv.slice(2);
if (typed === undefined) {
  console.error("Usage: npm run bench:profile -- FOLDER [PROJECT...]");
  process.exit(1);
}
// npm runs scripts from the package's root, wherever it was called.
const folder = resolve(process.env.INIT_CWD ?? ".", typed);
try {
  for (const name of listProjects(folder, picked)) {
    await profile(join(folder, name), openHome(process.env)).then(
      (found) => print(name, found),
      (error: unknown) => complain(name, error),
    );
  }
} catch (error) {
  complain("bench:profile", error);
}
