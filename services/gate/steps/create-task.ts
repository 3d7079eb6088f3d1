import { randomUUID } from "node:crypto";
import type { Task } from "../../verdict/task/task.js";
import type { Context } from "../actions/actions.js";
import { sizeOfTask } from "../door/check-material.js";
import type { Gate, Results } from "../gate.js";

export function createTask(gate: Gate, context: Context, task: Task): Promise<Results["task.create"]> {
  return gate.act(
    { type: "task.create", parameters: { upload: randomUUID(), ...sizeOfTask(task) }, context },
    { task },
  );
}
