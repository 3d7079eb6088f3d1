import { existsSync } from "node:fs";
import { eraseTask } from "../../gate/steps/own-task.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readTermsFile } from "../escrow/terms-file.js";
import { printJson, printLines } from "../output.js";
import { type GateCommandOptions, withGate } from "./with-gate.js";

export async function erase(argument: string, options: GateCommandOptions): Promise<void> {
  const task = await nameTask(argument);
  await withGate(options, ({ gate, operator }) => eraseTask(gate, operator, task));
  if (options.json) printJson({ task, erased: true });
  else printLines([`Erased the task ${task}. Its receipts still verify.`]);
}

async function nameTask(argument: string): Promise<string> {
  const [, digest] = /^(?:0x)?([0-9a-f]{64})$/i.exec(argument.trim()) ?? [];
  if (digest !== undefined) return digest.toLowerCase();
  if (existsSync(argument)) return (await readTermsFile(argument)).terms.task;
  throw new Refusal("TASK_DIGEST_INVALID", "That is neither a task's digest, of 64 hex digits, nor a file.", {
    hint: "Give the digest that `fixbond gate terms` printed, or the file that it wrote.",
  });
}
