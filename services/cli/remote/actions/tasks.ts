import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { ServiceView, TaskView } from "../../../client/index.js";
import { packTask } from "../../../verdict/archive/pack-task.js";
import { unpackTo } from "../../../verdict/archive/unpack-to.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import type { Report } from "../../escrow/report.js";
import { openProgress } from "../../progress.js";
import { readFileStart } from "../../verify/read-file-start.js";
import type { Ending } from "../commands/define.js";
import { listing, type ListOptions } from "../listing.js";
import type { Server } from "../open-server.js";
import { describeTask, taskSteps } from "../words/describe-task.js";

const NOT_ADMITTED = 2;

export async function upload(server: Server, path: string, { wait }: { wait: boolean }): Promise<Ending> {
  const task = await uploadTask(server, await server.client.getService(), path);
  return wait ? screeningReport(await screened(server, task)) : taskReport(task);
}

export async function show(server: Server, id: string, { wait }: { wait?: true }): Promise<Ending> {
  const task = await server.client.getTask({ task: id });
  return wait ? screeningReport(await screened(server, task)) : taskReport(task);
}

export function list({ client }: Server, options: ListOptions): Promise<Report> {
  return listing((page) => client.listTasks(page), options, {
    columns: {
      TASK: ({ id }) => id,
      STATE: ({ state }) => state,
      UPLOADED: ({ createdAt }) => createdAt,
      TITLE: ({ title }) => title,
    },
    empty: "You have no tasks. `fixbond task upload` adds one.",
  });
}

export async function approve({ client }: Server, task: string, options: { digest?: string }): Promise<Report> {
  const digest = options.digest ?? (await client.getTask({ task })).digest;
  if (digest === null) {
    throw new Refusal("TASK_NOT_SCREENED", "The task has no screened tests to approve.", {
      hint: `Run: fixbond task show ${task} --wait`,
    });
  }
  return taskReport(await client.approveTask({ task, body: { digest } }), { brief: true });
}

export async function fetchTask({ client }: Server, task: string, { out }: { out: string }): Promise<Report> {
  await unpackTo(await client.exportTask({ task }), out);
  const lines = [`The sealed task is in ${out}. It holds the hidden tests and the salt, so keep it from agents.`];
  return { lines, json: { task, folder: out } };
}

export async function erase(
  { client }: Server,
  id: string,
  options: { readonly discardFixes?: true },
): Promise<Report> {
  const task = await client.eraseTask({ task: id, discardFixes: options.discardFixes && "true" });
  return { lines: [`Erased the secrets of the task ${id}. Its receipts still verify.`], json: { task } };
}

export async function uploadTask({ client }: Server, { limits }: ServiceView, path: string): Promise<TaskView> {
  const body = statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? await packTask(path)
    : await readFileStart(path, "the task", limits.uploadBytes);
  if (body.length > limits.uploadBytes) {
    throw new Refusal("UPLOAD_TOO_LARGE", `The task is over the service's limit of ${limits.uploadBytes} bytes.`, {
      hint: "Leave out data and build output that the tests do not need.",
    });
  }
  return client.uploadTask({ body });
}

export async function screened({ patient }: Server, task: TaskView): Promise<TaskView> {
  if (task.state !== "screening") return task;
  const progress = openProgress();
  progress.step(`The service is screening the task ${task.id}`);
  try {
    for (let pause = 100; task.state === "screening"; pause = Math.min(pause * 1.2, 2000)) {
      await sleep(pause);
      task = await patient.getTask({ task: task.id });
    }
    return task;
  } finally {
    progress.close();
  }
}

export function screeningReport(task: TaskView): Ending {
  return { ...taskReport(task), status: task.state === "admitted" ? 0 : NOT_ADMITTED };
}

function taskReport(task: TaskView, { brief = false } = {}): Report {
  return {
    lines: [...describeTask(task, { brief }), "", ...taskSteps(task)],
    json: { admitted: task.state === "admitted", task },
  };
}
