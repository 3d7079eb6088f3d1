import { existsSync } from "node:fs";
import { Refusal } from "../../verdict/diagnostic.js";
import { readTermsFile } from "../escrow/terms-file.js";

export function digestIn(argument: string): string | undefined {
  return /^(?:0x)?([0-9a-f]{64})$/i.exec(argument.trim())?.[1]?.toLowerCase();
}

/** A task's digest, given as such or by the terms file of one of its jobs. */
export async function nameTask(argument: string): Promise<string> {
  const digest = digestIn(argument);
  if (digest !== undefined) return digest;
  if (existsSync(argument)) return (await readTermsFile(argument)).terms.task;
  throw new Refusal("TASK_DIGEST_INVALID", "That is neither a task's digest, of 64 hex digits, nor a file.", {
    hint: "Give the digest that `fixbond gate terms` printed, or the file that it wrote.",
  });
}
