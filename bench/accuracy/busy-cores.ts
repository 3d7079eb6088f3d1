import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

/** Keeps an endless loop on every core while the work runs. */
export async function withBusyCores(work: () => Promise<void>): Promise<void> {
  const loops = Array.from({ length: availableParallelism() }, () => new Worker("for (;;);", { eval: true }));
  try {
    await work();
  } finally {
    await Promise.all(loops.map((loop) => loop.terminate()));
  }
}
