import { randomBytes } from "node:crypto";
import { ARCHIVE_LIMITS } from "../../../services/verdict/archive/limits.js";
import { writeArchive } from "../../../services/verdict/archive/write-archive.js";
import { MIB } from "../../../services/verdict/tree/limits.js";
import { fileAt } from "../../../services/verdict/tree/subtree.js";
import { exampleFiles } from "../example.js";
import { type Market, passed, submitFix } from "../market.js";
import { millisecondsOf, report } from "../report.js";
import type { Stage } from "../stage.js";

const AT_ONCE = 3;
/** What a file adds to the archive besides its random bytes. */
const PACKED_OVERHEAD = 90;

/** Several clients take a task at all three limits through its whole life, at the same time. */
export async function largeTasks({ market, withWorkers }: Stage): Promise<void> {
  const archive = await archiveAtTheLimits();
  const lives = (): Promise<unknown> => Promise.all(Array.from({ length: AT_ONCE }, () => live(market, archive)));
  const took = await millisecondsOf(() => withWorkers([undefined, undefined], lives));
  report(`${AT_ONCE} of them, from upload to fix`, `${(took / 1000).toFixed(0)} s`);
}

async function live(market: Market, archive: Uint8Array): Promise<void> {
  const task = await market.postTask(archive);
  const { api } = task.client;
  for (const claim of await market.claimJobs(task, 1)) {
    const { job, agent } = claim;
    await Promise.all([agent.api.downloadJob({ job }), api.exportTask({ task: task.id })]);
    await submitFix(claim);
    await passed(claim);
    await api.downloadFix({ job });
  }
}

/** The example, with data files that are part random and part blank. */
async function archiveAtTheLimits(): Promise<Uint8Array> {
  const tree = exampleFiles();
  const unpacked = (): number => [...tree.values()].reduce((sum, { content }) => sum + content.length, 0);
  const count = ARCHIVE_LIMITS.files - tree.size;
  const size = Math.floor((ARCHIVE_LIMITS.unpackedBytes - unpacked()) / count);
  const random = Math.floor(ARCHIVE_LIMITS.bytes / count) - PACKED_OVERHEAD;
  for (let index = 0; index < count; index++) {
    tree.set(...fileAt(`repo/data/${index % 100}/${index}.bin`, Buffer.concat([randomBytes(random)], size)));
  }
  const archive = await writeArchive(tree, "task");
  const sizes = `${(archive.length / MIB).toFixed(1)} MiB packed, ${(unpacked() / MIB).toFixed(1)} MiB unpacked`;
  report("A task at the limits", `${sizes}, ${tree.size} files`);
  return archive;
}
