import { type Limits, Solver, SolverError } from "./solver.js";
import type { Z3Module } from "./z3-terms.js";

/** Steps are Z3's own count of work, which is the same on a busy host. The clock is for what they do not count. */
export const LIMITS: Limits = { steps: 2_000_000, milliseconds: 30_000 };

// The WebAssembly module takes 100 MB and runs one check at a time, so a process has one, with a queue before it.
let loaded: Promise<Z3Module> | undefined;
let queue: Promise<unknown> = Promise.resolve();

function load(): Promise<Z3Module> {
  return (loaded ??= import("z3-solver").then(({ init }) => init()));
}

/** Lends out a solver with a Z3 context of its own. Deleting the context frees all that was built in it. */
export function withSolver<Result>(use: (solver: Solver) => Promise<Result>, limits = LIMITS): Promise<Result> {
  const result = queue.then(async () => {
    let solver: Solver | undefined;
    try {
      solver = new Solver(await load(), limits);
      return await use(solver);
    } catch (error) {
      // After anything but an orderly "unknown", the module's memory cannot be trusted, nor safely freed.
      if (!(error instanceof SolverError && error.orderly)) {
        solver = undefined;
        await discard();
      }
      throw error;
    } finally {
      solver?.close();
    }
  });
  queue = result.catch(() => undefined);
  return result;
}

async function discard(): Promise<void> {
  const module = await loaded?.catch(() => undefined);
  loaded = undefined;
  if (module) void (await import("z3-solver")).killThreads(module.em).catch(() => undefined);
}

/** The bytes that Z3 holds now. */
export async function solverMemory(): Promise<number> {
  return Number((await load()).Z3.get_estimated_alloc_size());
}
