import type { Seal } from "../../verdict/screening/seal.js";
import type { Context } from "../actions/actions.js";
import { present } from "../executor/effect.js";
import type { Gate } from "../gate.js";
import type { SealedTask } from "../tasks/interfaces.js";

/** Every receipt that is drafted from now on says so. It cannot be taken back. */
export function approveTask(gate: Gate, context: Context, digest: string): Promise<undefined> {
  return gate.act({ type: "task.approve", parameters: { task: digest }, context });
}

export async function showTask(gate: Gate, context: Context, digest: string): Promise<SealedTask> {
  const { seal, task } = await gate.act({ type: "task.show", parameters: { task: digest, files: true }, context });
  return { seal, task: present(task, "task") };
}

/** The seal alone, which costs the same however large the repo. The number of runs is in `openPublic`'s settings. */
export async function showScreening(gate: Gate, context: Context, digest: string): Promise<Seal> {
  return (await gate.act({ type: "task.show", parameters: { task: digest, files: false }, context })).seal;
}

/** `task` is an upload's id, or a digest. */
export function eraseTask(gate: Gate, context: Context, task: string): Promise<undefined> {
  return gate.act({ type: "hidden_tests.erase", parameters: { task }, context });
}
