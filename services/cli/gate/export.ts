import { showTask } from "../../gate/steps/own-task.js";
import { exportTask } from "../../verdict/screening/export-task.js";
import { printJson, printLines } from "../output.js";
import { nameTask } from "./name-task.js";
import { type GateCommandOptions, withGate } from "./with-gate.js";

export interface ExportOptions extends GateCommandOptions {
  readonly out: string;
}

export async function exportKept(argument: string, options: ExportOptions): Promise<void> {
  const digest = await nameTask(argument);
  const { task, seal } = await withGate(options, ({ gate, operator }) => showTask(gate, operator, digest));
  exportTask(task, seal, options.out);
  if (options.json) printJson({ folder: options.out, digest, admitted: seal.admitted });
  else printLines([`Exported the task ${digest} to ${options.out}, with its hidden tests and its salt.`]);
}
