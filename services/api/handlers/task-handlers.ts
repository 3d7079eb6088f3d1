import type { Follower } from "../../jobs/life/catch-up.js";
import { approve } from "../../jobs/tasks/approve.js";
import { erase } from "../../jobs/tasks/erase.js";
import { exportSealed } from "../../jobs/tasks/export-sealed.js";
import { takeUpload } from "../../jobs/tasks/take-upload.js";
import { listTasks, type TaskParts, viewTask } from "../../jobs/tasks/view-task.js";
import type { TASK_ROUTES } from "../../wire/routes/task-routes.js";
import type { Handlers } from "../handlers.js";

export function taskHandlers(parts: TaskParts & Follower): Handlers<typeof TASK_ROUTES> {
  return {
    uploadTask: ({ caller, body }) => takeUpload(parts, caller, body),
    listTasks: ({ caller, query }) => listTasks(parts, caller, query),
    getTask: ({ caller, params }) => viewTask(parts, caller, params.task),
    approveTask: ({ caller, params, body }) => approve(parts, caller, params.task, body.digest),
    exportTask: ({ caller, params }) => exportSealed(parts, caller, params.task),
    eraseTask: ({ caller, params, query }) => erase(parts, caller, params.task, query.discardFixes === "true"),
  };
}
