import { randomUUID } from "node:crypto";
import type { Task } from "../../verdict/task/task.js";
import type { Context } from "../actions/actions.js";
import { sizeOfTask } from "../door/check-material.js";
import type { Gate, Results } from "../gate.js";
import type { ScreeningReport } from "../tasks/interfaces.js";
import { asService } from "./as-service.js";
import { deniedOn } from "./denied-on.js";

/** A repeat with the same `upload` stores nothing more. */
export function uploadTask(
  gate: Gate,
  context: Context,
  task: Task,
  upload: string = randomUUID(),
): Promise<{ upload: string }> {
  const parameters = { upload, ...sizeOfTask(task) };
  return gate.act({ type: "task.create", parameters, context }, { task });
}

/** Gives a worker one attempt. Undefined if screening is over, which it also is once the attempts are used up. */
export async function startScreening(
  gate: Gate,
  context: Context,
  upload: string,
): Promise<Results["task.screen"] | undefined> {
  try {
    return await gate.act({ type: "task.screen", parameters: { upload }, context });
  } catch (error) {
    if (isOver(error)) return undefined;
    if (deniedOn(error).screeningAttempts === undefined) throw error;
    await abandonScreening(gate, asService(context), upload);
    return undefined;
  }
}

/** The first seal stands. A repeat gets the same digest, and a later attempt's seal is denied. */
export function sealTask(
  gate: Gate,
  context: Context,
  { upload, attempt }: { readonly upload: string; readonly attempt: number },
  screened: ScreeningReport,
): Promise<{ digest: string }> {
  return gate.act({ type: "task.seal", parameters: { upload, attempt }, context }, { screened });
}

/** Seals an upload as not admitted, through no fault of its own. It does nothing if screening is over. */
export async function abandonScreening(gate: Gate, context: Context, upload: string): Promise<void> {
  await gate.act({ type: "task.abandon", parameters: { upload }, context }).catch((error: unknown) => {
    if (!isOver(error)) throw error;
  });
}

function isOver(error: unknown): boolean {
  const { taskSealed, taskErased } = deniedOn(error);
  return taskSealed === true || taskErased === true;
}
