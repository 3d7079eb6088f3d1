import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { bridgeProgram } from "../runner/bridge-program.js";
import type { Workplace } from "../runner/pytest-runner.js";
import { runAlone } from "../runner/run-alone.js";
import { SandboxFault } from "../screening/survey.js";
import type { Task } from "../task/task.js";
import { testLayout } from "../task/test-layout.js";
import { toUtf8 } from "../tree/to-utf8.js";
import type { Tree } from "../tree/tree.js";

/** Each costs a run of the hidden tests. */
const MOST_SUSPECTS = 20;
const LIMITS = { seconds: 120, memoryMb: 2048 };

/** Text by path, to be laid over the reference. Null removes the file. */
const files = z.record(z.string(), z.string().nullable());

const suspect = z.object({
  event: z.literal("suspect"),
  kind: z.enum(["text", "name", "module", "member", "private", "keyword", "import"]),
  thing: z.string(),
  path: z.string(),
  mayBeInherited: z.boolean(),
  /** The hidden files' functions that spell it. */
  users: z.array(z.string()),
  files,
});
const finished = z.object({ event: z.literal("finished"), suspects: z.int(), control: files });

export type Suspect = z.infer<typeof suspect>;
export type Variant = z.infer<typeof files>;

export interface Suspects {
  readonly suspects: readonly Suspect[];
  /** How many more there are, past the limit. */
  readonly untried: number;
  /** The reference as the variants are written, but with nothing renamed. */
  readonly control: Variant;
}

/** Parses the task in a sandbox. Undefined if that did not get to its end. */
export async function findSuspects(task: Task, fixed: Tree, workplace: Workplace): Promise<Suspects | undefined> {
  const { repo, hidden } = task;
  const { isTest } = testLayout(task);
  const orders = { report: reportOf(task), testFiles: [...repo.keys()].filter(isTest), most: MOST_SUSPECTS };
  const program = bridgeProgram("unstated", orders, { repo, hidden, fixed });
  const { ending, events } = await runAlone(workplace, program, LIMITS, z.union([suspect, finished]));
  if (ending.kind === "fault") throw new SandboxFault(ending.cause);
  const last = events.at(-1);
  if (last?.event !== "finished") return undefined;
  const suspects = events.filter((event) => event.event === "suspect");
  return { suspects, untried: last.suspects - suspects.length, control: last.control };
}

/** Agents see the title too. */
function reportOf({ settings, bugReport }: Task): string {
  const bytes = toUtf8(bugReport)?.bytes ?? bugReport;
  return `${settings.title}\n\n${new TextDecoder(isUtf8(bytes) ? "utf-8" : "windows-1252").decode(bytes)}`;
}
