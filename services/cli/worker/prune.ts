import { pruneCaches } from "../../../sandbox/prune-caches.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { openHome } from "../home.js";
import { printJson, printLines } from "../output.js";

export interface PruneOptions {
  /** In seconds. */
  readonly unusedFor: number;
  readonly dryRun?: true;
  readonly json?: true;
}

/** Whatever is in use is marked at each run, or each hour, so this leaves a wide margin. */
const LEAST_SECONDS = 86_400;

export async function prune({ unusedFor, dryRun, json }: PruneOptions): Promise<void> {
  if (unusedFor < LEAST_SECONDS) {
    throw new Refusal("PRUNE_TOO_SOON", "What was used within a day may belong to running work.", {
      hint: "Give --unused-for 1d or more.",
    });
  }
  const before = new Date(Math.max(0, Date.now() - unusedFor * 1000));
  const pruned = await pruneCaches({ home: openHome(), before, dryRun: dryRun ?? false });
  if (json) return printJson({ pruned, dryRun: dryRun ?? false });
  const lines = pruned.map((name) => `${dryRun ? "Would delete" : "Deleted"} ${name}`);
  printLines(lines.length > 0 ? lines : ["Nothing has gone unused for so long."]);
}
