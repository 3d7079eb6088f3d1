import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { packageRoot } from "../sandbox/package-root.js";
import { Surprise } from "./narrate.js";
import type { Stage } from "./stage.js";

const CLI = join(packageRoot, "dist/cli.js");

export const PROGRAMS = {
  fixbond: { file: process.execPath, first: [CLI], env: {} },
  "fixbond-verify": {
    file: join(packageRoot, ".venv/bin/python"),
    first: ["-m", "fixbond_verify"],
    env: { PYTHONPATH: join(packageRoot, "verifier-py") },
  },
} as const;

export interface Served {
  readonly url: string;
  readonly root: string;
  readonly token: string;
  stop(): Promise<void>;
}

/** Runs a command with `--json`, and gives its answer. Statuses up to 2 are answers too: they tell verdicts apart. */
export async function run<Answer>(
  stage: Stage,
  [program, ...args]: readonly [keyof typeof PROGRAMS, ...string[]],
  settings: NodeJS.ProcessEnv = {},
): Promise<Answer> {
  const { file, first, env } = PROGRAMS[program];
  const child = stage.start(file, [...first, ...args, "--json"], { ...env, ...settings });
  const [answer, said] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  if (answer !== "" && child.exitCode !== null && child.exitCode <= 2) return JSON.parse(answer) as Answer;
  throw new Surprise(`${program} ${args.join(" ")} ended with status ${child.exitCode}:\n${said}${answer}`);
}

export async function serve(stage: Stage): Promise<Served> {
  const args = [CLI, "serve", "--port", "0", "--log-level", "warn", "--json"];
  const child = stage.start(process.execPath, args, { FIXBOND_HOME: stage.path("service") });
  child.stderr.pipe(process.stderr);
  const ended = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const first = await lines.next();
  const said = (first.done || !first.value.endsWith("}") ? {} : JSON.parse(first.value)) as Partial<Served>;
  const { url, root, token } = said;
  if (!url || !root || !token) throw new Surprise("The service did not start. Try: node dist/cli.js doctor");
  return { url, root, token, stop: async () => void (child.kill("SIGTERM") && (await ended)) };
}
