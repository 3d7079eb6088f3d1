import { approveTask } from "../../gate/steps/own-task.js";
import { printJson, printLines } from "../output.js";
import { nameTask } from "./name-task.js";
import { type GateCommandOptions, withGate } from "./with-gate.js";

export async function approve(argument: string, options: GateCommandOptions): Promise<void> {
  const task = await nameTask(argument);
  await withGate(options, ({ gate, operator }) => approveTask(gate, operator, task));
  if (options.json) printJson({ task, approved: true });
  else printLines([`Approved the task ${task}. Give that digest to \`fixbond gate terms\`.`]);
}
