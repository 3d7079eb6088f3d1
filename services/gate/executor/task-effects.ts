import { Refusal } from "../../verdict/diagnostic.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { evidenceOf } from "../../verdict/judging/judge-candidate.js";
import { jsonDigest } from "../../verdict/screening/seal.js";
import type { TASK_ACTIONS } from "../actions/task-actions.js";
import { Denial } from "../denial.js";
import { findTask, findTerms, findUpload, readJob } from "../records/jobs.js";
import { hasFault, hasFinishedRun } from "../records/runs.js";
import { type Effects, present } from "./effect.js";

export const TASK_EFFECTS: Effects<Exclude<keyof typeof TASK_ACTIONS, "job.read">> = {
  "task.create": {
    async finish({ db, tasks, material, context }) {
      const task = present(material.task, "task");
      // The same files give the same seal. If that is another's task or an erased one, a new salt makes a new task.
      for (let again = false; ; again = true) {
        const seal = await tasks.add(task, { again });
        const [digest, { screening }] = [jsonDigest(seal), evidenceOf(task, seal, { runs: [] })];
        const insert = db.insertInto("gate_tasks").values({ task: digest, owner: context.actor, screening });
        await insert.onConflict((conflict) => conflict.doNothing()).execute();
        const { owner, erased } = present(await findTask(db, digest), "task's record");
        if (erased) await tasks.erase(digest);
        else if (owner === context.actor) return { digest, seal };
      }
    },
  },

  "patch.submit": {
    async begin({ escrow, tasks, material, parameters: { job, patch } }, tx) {
      const content = Buffer.from(present(material.patch, "patch"));
      const { task } = await tasks.open(present(await readJob(tx, escrow, job), "job").terms.task);
      // A patch that does not apply is refused here, where that costs the agent nothing.
      candidateOf(task, content);
      const insert = tx.insertInto("gate_uploads").values({ job, patch, content });
      await insert.onConflict((conflict) => conflict.doNothing()).execute();
      return undefined;
    },
    finish: () => Promise.resolve(undefined),
  },

  "candidate.run": {
    async begin({ escrow, clock, certificate, parameters: { job, patch } }, tx) {
      if (!(await findUpload(tx, job, patch))) {
        const hint = "Upload it. If it never comes, the job gets a FAIL after the grace period.";
        throw new Refusal("PATCH_NOT_UPLOADED", "No patch with the committed digest has been uploaded.", { hint });
      }
      const { terms, agent } = present(await readJob(tx, escrow, job), "job");
      const run = { certificate, job, task: terms.task, agent: present(agent, "agent"), started_at: clock() };
      await tx.insertInto("gate_runs").values(run).execute();
      return terms.task;
    },
    async finish({ db, tasks, runCandidate, certificate, parameters: { job, patch } }, kept) {
      if (await hasFinishedRun(db, job)) return { sandboxFault: false };
      const task = present(kept, "task");
      const report = await runCandidate(await tasks.open(task), present(await findUpload(db, job, patch), "patch"));
      await db.transaction().execute(async (tx) => {
        // The job may have timed out, and its task been erased, while this ran.
        const state = tx.selectFrom("gate_tasks").select("erased").where("task", "=", task).forShare();
        if ((await state.executeTakeFirst())?.erased) return;
        const run = tx.updateTable("gate_runs").where("certificate", "=", certificate);
        await run.set({ report: JSON.stringify(report) }).execute();
      });
      return { sandboxFault: hasFault(report) };
    },
  },

  "hidden_tests.show": {
    async begin({ parameters: { job } }, tx) {
      // Whoever stole the settlement key could fund a job on any task, with a reviewer of their own.
      if (await findTerms(tx, job)) return undefined;
      const hint = "Unless another database signed them, the settlement key is stolen: revoke it.";
      throw new Denial("TERMS_UNKNOWN", "The gate did not sign this job's terms.", hint);
    },
    finish: ({ tasks, parameters }) => tasks.open(parameters.task),
  },

  "hidden_tests.erase": {
    async begin({ parameters: { task } }, tx) {
      await tx.updateTable("gate_tasks").set({ erased: true }).where("task", "=", task).execute();
      // Evidence names the hidden tests.
      await tx.updateTable("gate_runs").set({ report: null }).where("task", "=", task).execute();
      return undefined;
    },
    async finish({ tasks, parameters }) {
      await tasks.erase(parameters.task);
      return undefined;
    },
  },
};
