import { statSync } from "node:fs";
import { HostError } from "../../host-error.js";
import type { RunRequest, RunResult } from "../../sandbox.js";
import { isPreloadable } from "../../surroundings.js";
import type { CgroupParents } from "../cgroups/own-cgroups.js";
import type { Layout } from "../plan.js";
import { runPrograms } from "../run-programs.js";
import { NurseryPool } from "./nursery-pool.js";
import { preloadableEnvironment } from "./preloadable-environment.js";

/** Resolves to undefined for a run that has to start from nothing instead. Its isolation is the same. */
export type RunForked = (layout: Layout, request: RunRequest) => Promise<RunResult | undefined>;

const RETRY_MS = 600_000;

const pool = new NurseryPool();

export function openNurseries(home: string, parents: CgroupParents | undefined): RunForked {
  /** Environments whose first forked run has lately failed, as all do on a host that forbids `setns`. */
  const unfit = new Set<string>();
  const proven = new Set<string>();

  async function runForked(layout: Layout, request: RunRequest): Promise<RunResult | undefined> {
    const { judge, subject, environment, signal } = request;
    const preloadable = await preloadableEnvironment(environment, home, signal).catch((error: unknown) => {
      if (!(error instanceof HostError)) throw error;
    });
    if (preloadable?.interpreter.executable !== environment.interpreter.executable) return undefined;
    const preloads = { judge: judge.preload, ...(subject && { subject: subject.preload }) };
    const nurseryLayout = { ...layout, preloadable: preloadable.folder, preloads, parents };
    const folders = [...Object.values(layout.folders), preloadable.folder].map(identityOf);

    return pool.use(JSON.stringify([nurseryLayout, folders]), nurseryLayout, signal, async (nursery) => {
      let heard = false;
      const onEvent = (line: string): void => {
        heard = true;
        request.onEvent(line);
      };
      const start = nursery.startSupervisor.bind(nursery);
      const result = await runPrograms(layout, parents, { ...request, onEvent }, start);
      // A run that has reported anything is never repeated: a flaky patch would get a second chance.
      return result.ending.kind === "fault" && !heard ? undefined : result;
    });
  }

  return async (layout, request) => {
    const { judge, subject } = request;
    const { env } = layout.folders;
    if (!isPreloadable(judge) || (subject && !isPreloadable(subject)) || unfit.has(env)) return undefined;
    const result = await runForked(layout, request);
    if (result) proven.add(env);
    else if (!proven.has(env)) {
      unfit.add(env);
      setTimeout(() => unfit.delete(env), RETRY_MS).unref();
    }
    return result;
  };
}

/** A cached folder that was deleted and made again has the same path, but a nursery still holds the old one. */
function identityOf(folder: string): string {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return `${stats?.ino}-${stats?.birthtimeMs}`;
}
