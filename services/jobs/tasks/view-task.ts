import { z } from "zod";
import { listUploadedTasks, type UploadedTask } from "../../gate/records/uploaded-tasks.js";
import { showScreening } from "../../gate/steps/own-task.js";
import type { TestSets } from "../../verdict/evidence.js";
import type { TaskSummary, TaskView } from "../../wire/task.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { decodeCursor, encodeCursor, type Page, type PageQuery } from "../cursor.js";
import type { Parts } from "../parts.js";
import { ownTask } from "./own-task.js";

export type TaskParts = Pick<Parts, "db" | "gate" | "tasks" | "home">;

export async function viewTask({ db, gate, tasks }: TaskParts, caller: Caller, id: string): Promise<TaskView> {
  const task = await ownTask(db, caller, id);
  if (task.digest === null || task.state === "erased") return { ...summaryOf(task), screening: null };
  const {
    diagnostics,
    tests,
    limits,
    strength,
    survivors = [],
  } = await showScreening(gate, contextOf(caller), task.digest);
  const { runs } = (await tasks.openPublic(task.digest)).settings;
  const screening = { diagnostics: [...diagnostics], tests: listsOf(tests), limits, runs };
  return { ...summaryOf(task), screening: { ...screening, ...(strength && { strength, survivors: [...survivors] }) } };
}

export async function listTasks(
  { db }: TaskParts,
  caller: Caller,
  { cursor, limit }: PageQuery,
): Promise<Page<TaskSummary>> {
  const after = cursor === undefined ? undefined : decodeCursor(cursor, z.uuid());
  const { items, next } = await listUploadedTasks(db, caller.name, { limit, after });
  return { items: items.map(summaryOf), next: next === null ? null : encodeCursor(next) };
}

export function summaryOf(task: UploadedTask): TaskSummary {
  const { id, title, state, digest, proven, strength, warnings, approvedAt, createdAt } = task;
  const times = { approvedAt: approvedAt?.toISOString() ?? null, createdAt: createdAt.toISOString() };
  return { id, title, state, digest, proven, strength, warnings, ...times };
}

export function listsOf({ hidden, regression, inProcess }: TestSets): Record<keyof TestSets, string[]> {
  return { hidden: [...hidden], regression: [...regression], inProcess: [...inProcess] };
}
