import { join } from "node:path";
import { cachedRecord } from "../../../sandbox/environment/cached-record.js";
import type { Sandbox } from "../../../sandbox/sandbox.js";
import type { Host } from "../host.js";
import { pytestRunner, type Workplace } from "../runner/pytest-runner.js";
import { withTimeTimes } from "../runner/stretched.js";
import { jsonDigest, type Seal } from "../screening/seal.js";
import type { Task } from "../task/task.js";
import { controlOf } from "./control.js";
import { runTrial } from "./run-trial.js";

/** As many times the reference's time as screening gives a task that states no limit. */
const ROOM = 5;
const MEASURE_STANDS_MS = 3_600_000;

/** What a task's time limit is multiplied by. */
export interface Pace {
  readonly full: number;
  /** Once a run has used up the full limit, no PASS is possible. The later ones only have to confirm that. */
  readonly afterTimeOut: number;
}

export function paceOf(limitSeconds: number, slowdown: number, referenceMilliseconds: number): Pace {
  const least = Math.max(1, (ROOM * referenceMilliseconds) / (limitSeconds * 1000));
  return { full: Math.max(least, slowdown), afterTimeOut: Math.max(least, slowdown / 4) };
}

/** The sandbox in which one candidate is judged. Where Python is slower than on the host, it allows for that. */
export async function pacedSandbox(task: Task, seal: Seal, place: Host & Workplace): Promise<Sandbox> {
  const slowdown = await place.sandbox.slowdown?.({ ...place, limits: seal.limits });
  if (slowdown === undefined) return place.sandbox;
  const reference = await timeReference(task, seal, slowdown, place);
  return atPace(place.sandbox, paceOf(seal.limits.seconds, slowdown, reference));
}

/** A run's time is divided as its limit was multiplied, so the evidence says which share of the limit it took. */
export function atPace(sandbox: Sandbox, { full, afterTimeOut }: Pace): Sandbox {
  let next = full;
  return {
    description: sandbox.description,
    async run(request) {
      const factor = next;
      const result = await sandbox.run(withTimeTimes(factor, request));
      if (result.ending.kind === "time_limit") next = afterTimeOut;
      return { ...result, milliseconds: Math.ceil(result.milliseconds / factor) };
    },
  };
}

/** Zero if it does not get to its end. The control that any FAIL needs is then to show what is wrong. */
async function timeReference(task: Task, seal: Seal, slowdown: number, place: Host & Workplace): Promise<number> {
  const { home, sandbox, progress, signal } = place;
  const { milliseconds } = await cachedRecord<{ at: number; milliseconds: number }>({
    path: join(home, "paces", `${jsonDigest([seal, sandbox.description])}.json`),
    isCurrent: ({ at, milliseconds }) => milliseconds > 0 && Date.now() - at < MEASURE_STANDS_MS,
    async make() {
      progress.step(`Timing the ${task.reference ? "reference" : "base"} in this sandbox`);
      const { evidence } = await runTrial(
        pytestRunner(task, place),
        withTimeTimes(3 * slowdown, controlOf(task, seal)),
      );
      return { at: Date.now(), milliseconds: evidence.ending === "completed" ? evidence.milliseconds : 0 };
    },
    signal,
  });
  return milliseconds;
}
