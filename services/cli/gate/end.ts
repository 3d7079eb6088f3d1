import { freezeJob, settleJob } from "../../gate/steps/end-job.js";
import { requireJob } from "../../gate/steps/require-job.js";
import { nameJob } from "../escrow/name-job.js";
import { printJson, printLines } from "../output.js";
import { describeState, stateOf } from "./describe-state.js";
import { type GateCommandOptions, withGate } from "./with-gate.js";

export function freeze(job: string, options: GateCommandOptions): Promise<void> {
  return run(freezeJob, job, options);
}

export function settle(job: string, options: GateCommandOptions): Promise<void> {
  return run(settleJob, job, options);
}

async function run(step: typeof settleJob, argument: string, options: GateCommandOptions): Promise<void> {
  const { id } = await nameJob(argument);
  const report = await withGate(options, async ({ gate, operator }) => {
    const sent = await step(gate, operator, id);
    const state = stateOf(await requireJob(gate, operator, id));
    return { ...state, changed: sent !== undefined, transaction: sent?.transaction ?? null };
  });
  if (options.json) return printJson(report);
  const transaction = report.transaction === null ? [] : [`Transaction: ${report.transaction}`];
  printLines([`${report.changed ? "" : "Nothing to do. "}${describeState(report)}`, ...transaction]);
}
