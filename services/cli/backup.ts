import { makeBackup, type Place } from "../jobs/backup/make-backup.js";
import { restoreBackup } from "../jobs/backup/restore-backup.js";
import { openHome } from "./home.js";
import { withInterrupt } from "./interrupt.js";
import { printJson, printLines } from "./output.js";

function here(signal: AbortSignal): Place {
  return { home: openHome(), databaseUrl: process.env.DATABASE_URL?.trim(), clock: () => new Date(), signal };
}

export async function backup(path: string, { json }: { json?: true }): Promise<void> {
  const { madeAt, files } = await withInterrupt((signal) => makeBackup(here(signal), path));
  if (json) return printJson({ path, madeAt, files: Object.keys(files) });
  printLines([
    `Wrote ${path}, with the service as it was at ${madeAt}.`,
    "It holds the keys, and so every hidden test. Encrypt it before it leaves this host.",
  ]);
}

export async function restore(path: string, { json }: { json?: true }): Promise<void> {
  const restored = await withInterrupt((signal) => restoreBackup(here(signal), path));
  if (json) return printJson(restored);
  printLines([
    `Restored the service as it was at ${restored.madeAt}.`,
    `  Live jobs  ${restored.liveJobs}`,
    `  Journal    ${restored.journalSize} entries`,
    "Stop the old service for good before `fixbond serve`: two with the same keys can sign two verdicts for a job.",
    "If it ran on after the backup, its later verdicts will be frozen, and its witnesses will see a fork.",
    "Revocations and erasures since the backup are undone. docs/backup.md says what to do about each.",
  ]);
}
