import type { Transaction } from "../../store/database.js";
import { firstBeliefs } from "../../verdict/beliefs/first-beliefs.js";
import { evidenceOf } from "../../verdict/judging/judge-candidate.js";
import { fairnessOf } from "../../verdict/screening/fairness.js";
import { abandonedSeal } from "../../verdict/screening/screen-task.js";
import { jsonDigest } from "../../verdict/screening/seal.js";
import type { Task } from "../../verdict/task/task.js";
import type { TASK_ACTIONS } from "../actions/task-actions.js";
import { Denial } from "../denial.js";
import { beginBeliefs, subjectOfTest } from "../records/beliefs.js";
import { findTask } from "../records/uploaded-tasks.js";
import { checkScreening } from "../tasks/check-reports.js";
import { dropIfDamaged } from "../tasks/drop-if-damaged.js";
import type { ScreeningReport, TaskStore } from "../tasks/interfaces.js";
import { type Effects, nothing, present } from "./effect.js";

const sealed = (_: unknown, kept: string | null): Promise<{ digest: string }> =>
  Promise.resolve({ digest: present(kept, "digest") });

export const TASK_EFFECTS: Effects<keyof typeof TASK_ACTIONS> = {
  "task.create": {
    async begin({ tasks, clock, material, context, parameters: { upload } }, tx) {
      const task = present(material.task, "task");
      // Ids and digests name tasks side by side, so one must never pass for the other.
      if (/^[0-9a-f]{64}$/.test(upload) || (await findTask(tx, upload))) {
        throw new Denial("UPLOAD_ID_TAKEN", "That id is taken, or has the form of a digest.", "Use a new UUID.");
      }
      const row = { upload, owner: context.actor, title: task.settings.title, created_at: clock() };
      await tx.insertInto("gate_tasks").values(row).execute();
      await tasks.within(tx).add(upload, task);
      return undefined;
    },
    finish: ({ parameters: { upload } }) => Promise.resolve({ upload }),
  },

  "task.screen": {
    async begin({ facts, context, parameters: { upload } }, tx) {
      const row = { upload, attempt: facts.screeningAttempts + 1, worker: context.actor };
      await tx.insertInto("gate_screenings").values(row).execute();
      return undefined;
    },
    finish: async ({ tasks, facts, parameters }) => ({
      attempt: facts.screeningAttempts + 1,
      task: await tasks.openFiles(parameters.upload),
    }),
  },

  "task.seal": {
    async begin({ tasks, clock, material, parameters }, tx) {
      const screened = present(material.screened, "screening");
      const digest = await seal(tx, tasks.within(tx), parameters.upload, () => screened);
      const firsts = firstBeliefs(screened.seal).map(({ test, ...first }) => ({
        ...first,
        subject: subjectOfTest(screened.seal, test),
      }));
      await beginBeliefs(tx, digest, firsts, clock());
      return digest;
    },
    finish: sealed,
  },

  "task.abandon": {
    async begin({ tasks, parameters: { upload } }, tx) {
      const damaged = await dropIfDamaged(tasks.within(tx), upload);
      return seal(tx, tasks.within(tx), upload, (task) => ({
        seal: abandonedSeal(task, damaged),
        runs: { base: [], reference: [] },
      }));
    },
    finish: sealed,
  },

  "task.approve": {
    async begin({ clock, parameters: { task } }, tx) {
      const unapproved = tx.updateTable("gate_tasks").where("task", "=", task).where("approved_at", "is", null);
      await unapproved.set({ approved_at: clock() }).execute();
      await beginBeliefs(
        tx,
        task,
        [{ claim: "tests_approved", subject: "", source: "client", stance: "agrees" }],
        clock(),
      );
      return undefined;
    },
    finish: nothing,
  },

  "task.show": {
    finish: async ({ tasks, parameters: { task, files } }) => ({
      seal: await tasks.openSeal(task),
      task: files ? await tasks.openFiles(task) : undefined,
    }),
  },

  "hidden_tests.erase": {
    async begin({ tasks, parameters }, tx) {
      const { upload } = present(await findTask(tx, parameters.task), "task's record");
      await tx.updateTable("gate_tasks").set({ erased: true }).where("upload", "=", upload).execute();
      await tasks.within(tx).erase(upload);
      return undefined;
    },
    finish: nothing,
  },
};

async function seal(
  tx: Transaction,
  tasks: TaskStore,
  upload: string,
  reportOn: (task: Task) => ScreeningReport,
): Promise<string> {
  const task = await tasks.openFiles(upload);
  const report = reportOn(task);
  checkScreening(task, report);
  const digest = jsonDigest(report.seal);
  if (await findTask(tx, digest)) {
    const hint = "Screen each upload afresh: its own salt is what keeps it apart from others of the same files.";
    throw new Denial("SEAL_REUSED", "Another upload has that very seal.", hint);
  }
  const { screening } = evidenceOf(task, report.seal, { runs: [] });
  const row = { task: digest, screening, ...fairnessOf(report.seal), counted: true };
  await tx.updateTable("gate_tasks").set(row).where("upload", "=", upload).execute();
  await tasks.keepScreening(upload, task, report);
  return digest;
}
