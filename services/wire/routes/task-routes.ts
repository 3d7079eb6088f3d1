import { z } from "zod";
import type { Routes } from "../route.js";
import { digest, pageOf, paging, uuid } from "../scalars.js";
import { taskSummary, taskView } from "../task.js";

const params = z.object({ task: uuid });
const roles = ["client"] as const;

export const TASK_ROUTES = {
  uploadTask: {
    method: "POST",
    path: "/v1/tasks",
    summary: "Upload a task as a tar.gz or zip, to be screened",
    heavy: true,
    roles,
    body: { media: "application/octet-stream" },
    status: 202,
    response: taskView,
  },
  listTasks: {
    method: "GET",
    path: "/v1/tasks",
    summary: "List your tasks, newest first",
    roles,
    query: z.object(paging),
    response: pageOf(taskSummary),
  },
  getTask: {
    method: "GET",
    path: "/v1/tasks/:task",
    summary: "Read a task's screening",
    roles,
    params,
    response: taskView,
  },
  approveTask: {
    method: "POST",
    path: "/v1/tasks/:task/approval",
    summary: "Say that a person read the screened tests",
    roles,
    params,
    body: z.strictObject({ digest }),
    response: taskView,
  },
  exportTask: {
    method: "GET",
    path: "/v1/tasks/:task/export",
    summary: "Download your sealed task, for replay",
    heavy: true,
    roles,
    params,
    response: { media: "application/gzip" },
  },
  eraseTask: {
    method: "DELETE",
    path: "/v1/tasks/:task",
    summary: "Erase a finished task's secrets",
    roles: ["client", "operator"],
    params,
    // Otherwise a task with a fix that its client has never downloaded is refused.
    query: z.object({ discardFixes: z.enum(["true", "false"]).optional() }),
    response: taskSummary,
  },
} as const satisfies Routes;
