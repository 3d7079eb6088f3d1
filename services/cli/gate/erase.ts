import { eraseTask } from "../../gate/steps/own-task.js";
import { printJson, printLines } from "../output.js";
import { nameTask } from "./name-task.js";
import { type GateCommandOptions, withGate } from "./with-gate.js";

export async function erase(argument: string, options: GateCommandOptions): Promise<void> {
  const task = await nameTask(argument);
  await withGate(options, ({ gate, operator }) => eraseTask(gate, operator, task));
  if (options.json) printJson({ task, erased: true });
  else printLines([`Erased the task ${task}. Its receipts still verify.`]);
}
