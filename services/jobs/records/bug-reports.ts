import { toUtf8 } from "../../verdict/tree/to-utf8.js";
import type { Parts } from "../parts.js";

const [MOST_REPORTS, MOST_CHARACTERS] = [256, 16_384];

/** A task's digest covers its report, so none of these goes stale. The last used comes last. */
const remembered = new Map<string, string>();

/** It does not check whether the task is erased. */
export async function bugReportOf(tasks: Parts["tasks"], digest: string): Promise<string> {
  const text = remembered.get(digest) ?? textOf((await tasks.openPublic(digest)).bugReport);
  remembered.delete(digest);
  if (text.length <= MOST_CHARACTERS) remembered.set(digest, text);
  if (remembered.size > MOST_REPORTS) remembered.delete(remembered.keys().next().value as string);
  return text;
}

function textOf(file: Buffer): string {
  return (toUtf8(file)?.bytes ?? file).toString().replace(/\r\n?/g, "\n");
}
