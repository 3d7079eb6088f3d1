import { streamArchive } from "../../verdict/archive/write-archive.js";
import { downloadFiles } from "../../verdict/task/download.js";
import { Spool } from "../memory/spool.js";
import type { Parts } from "../parts.js";

/** What an agent may see of a job, as a tar.gz. The caller has checked who is asking. */
export async function agentDownload(
  { tasks, home }: Pick<Parts, "tasks" | "home">,
  task: string,
  job: string,
): Promise<Spool> {
  const shown = await tasks.openPublic(task);
  const { settings, bugReport, limits, environment } = shown;
  if (environment === null) throw new Error(`The task ${task} has a job, but no environment.`);
  const files = downloadFiles({ job, task, settings, bugReport, limits, environment, repo: await shown.readRepo() });
  return Spool.of(home, streamArchive(files, `job-${job.slice(0, 12)}`));
}
