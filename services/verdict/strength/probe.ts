import { z } from "zod";
import type { RunResult } from "../../../sandbox/sandbox.js";
import { pytestPrograms } from "../runner/pytest-programs.js";
import { runAlone } from "../runner/run-alone.js";
import { SandboxFault } from "../screening/survey.js";
import type { Tree } from "../tree/tree.js";
import type { Study } from "./study.js";
import { type Trace, traceSchema } from "./trace.js";

const eventSchema = z.discriminatedUnion("event", [
  traceSchema,
  z.object({ event: z.literal("reached"), lines: z.record(z.string(), z.array(z.int())) }),
]);

/** The probe limits its own work. This is for a busy host, and for code that waits. */
const MORE_SECONDS = 60;

export interface Probed {
  readonly traces: readonly Trace[];
  /** The lines of changed functions that the runs as written reached, by path. Null unless it explored. */
  readonly reached: Readonly<Record<string, readonly number[]>> | null;
}

/** Explores the reference, or repeats some of those runs on any tree that screening made. */
export async function probe(study: Study, code: Tree, repeat?: readonly Trace[]): Promise<Probed> {
  const { task, workplace, tests, limits, hiddenInOrder, edited, report } = study;
  const wanted = new Set(repeat?.map(({ script }) => script));
  // The report's examples are given the names that the hidden tests import.
  const only = [
    ...tests.hidden,
    ...[...tests.regression, ...tests.inProcess].filter((id) => !repeat || wanted.has(id)),
  ];
  const orders = {
    hidden: hiddenInOrder,
    report,
    changedFiles: [...edited.reference.keys()].filter((path) => path.endsWith(".py")),
    replay: repeat?.map(({ script, variation }) => [script, variation]) ?? null,
  };
  const trees = repeat ? { base: new Map(), reference: new Map() } : edited;
  const session = { code, mode: { kind: "diagnosing" }, only, limits } as const;
  const { judge } = pytestPrograms(task)(session, { name: "strength.probe", orders, trees });
  const run = await runAlone(
    workplace,
    judge,
    { seconds: limits.seconds + MORE_SECONDS, memoryMb: 2 * limits.memoryMb },
    eventSchema,
  );
  requireSound(run);
  return {
    traces: run.events.filter((event) => event.event === "trace"),
    reached: run.events.find((event) => event.event === "reached")?.lines ?? null,
  };
}

export function requireSound({ ending }: RunResult): void {
  if (ending.kind === "fault") throw new SandboxFault(ending.cause);
}
