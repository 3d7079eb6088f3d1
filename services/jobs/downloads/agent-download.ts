import { writeArchive } from "../../verdict/archive/write-archive.js";
import { downloadFiles } from "../../verdict/task/download.js";
import type { Parts } from "../parts.js";
import { oneAtATime } from "../tasks/one-at-a-time.js";

/** What an agent may see of a job, as a tar.gz. The caller has checked who is asking. */
export function agentDownload({ tasks }: Pick<Parts, "tasks">, task: string, job: string): Promise<Uint8Array> {
  return oneAtATime(async () => {
    const { settings, bugReport, repo, limits, environment } = await tasks.openPublic(task);
    if (environment === null) throw new Error(`The task ${task} has a job, but no environment.`);
    const files = downloadFiles({ job, task, settings, bugReport, repo, limits, environment });
    return writeArchive(files, `job-${job.slice(0, 12)}`);
  });
}
