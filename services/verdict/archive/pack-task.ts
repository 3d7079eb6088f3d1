import { loadTask } from "../task/load-task.js";
import { taskFiles } from "../task/task-files.js";
import { ARCHIVE_LIMITS, tooLarge } from "./limits.js";
import { writeArchive } from "./write-archive.js";

/** A task's folder as an upload. What the service would refuse is refused here, and nothing else in it is sent. */
export async function packTask(folder: string): Promise<Uint8Array> {
  const files = taskFiles(loadTask(folder));
  const unpackedBytes = [...files.values()].reduce((sum, { content }) => sum + content.length, 0);
  if (files.size > ARCHIVE_LIMITS.files) throw tooLarge("files", ARCHIVE_LIMITS);
  if (unpackedBytes > ARCHIVE_LIMITS.unpackedBytes) throw tooLarge("unpackedBytes", ARCHIVE_LIMITS);
  const archive = await writeArchive(files, "task");
  if (archive.length > ARCHIVE_LIMITS.bytes) throw tooLarge("bytes", ARCHIVE_LIMITS);
  return archive;
}
