import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import type { JOB_ACTIONS } from "../actions/job-actions.js";
import { NO_DIGEST } from "../actions/value-types.js";
import type { GateParts } from "../gate.js";
import { findUpload, readJob } from "../records/jobs.js";
import { keepPatch, openPatch, openPatchNotes, type PatchKey } from "../records/patches.js";
import { areRunsOver, findRun, keepReport, openReports, standingReport } from "../records/runs.js";
import { explainedAnswers } from "../records/second-checks.js";
import { checkRun } from "../tasks/check-reports.js";
import { type Effects, nothing, present } from "./effect.js";

export const JOB_EFFECTS: Effects<Exclude<keyof typeof JOB_ACTIONS, "job.read">> = {
  "claim.check": { finish: nothing },

  "patch.submit": {
    async begin({ escrow, tasks, material, facts, context: { actor }, parameters: { job, patch } }, tx) {
      const content = present(material.patch, "patch");
      const { task } = present(await readJob(tx, escrow, job), "job").terms;
      // A patch that does not apply is refused here, where that costs the agent nothing.
      const candidate = candidateOf(await tasks.within(tx).openFiles(task), content);
      await keepPatch(tx, tasks, { task, job, patch, agent: facts.jobAgent, actor }, content, candidate);
      return task;
    },
    finish: ({ tasks, parameters }, kept) => openPatchNotes(tasks, { ...parameters, task: present(kept, "task") }),
  },

  "candidate.run": {
    async begin({ escrow, clock, facts, context, parameters: { job, sandbox } }, tx) {
      const { task, patch } = await committed(tx, escrow, job);
      const upload = await findUpload(tx, job, patch);
      if (!upload) throw notUploaded("Upload it. If it never comes, the job gets a FAIL after the grace period.");
      const run = { job, run: facts.runAttempts + 1, task, patch, agent: upload.agent, worker: context.actor };
      await tx
        .insertInto("gate_runs")
        .values({ ...run, sandbox, started_at: clock() })
        .execute();
      return JSON.stringify({ task, job, patch });
    },
    async finish({ db, tasks, facts }, kept) {
      const key = JSON.parse(present(kept, "patch's key")) as PatchKey;
      const [sealed, patch] = [await tasks.open(key.task), present(await openPatch(db, tasks, key), "patch")];
      return { run: facts.runAttempts + 1, sealed, patch };
    },
  },

  "evidence.submit": {
    async begin({ tasks, material, context, parameters }, tx) {
      const report = present(material.report, "report");
      const { task } = present(await findRun(tx, parameters), "run");
      checkRun((await tasks.within(tx).openSeal(task)).tests, report);
      await keepReport(tx, tasks, { ...parameters, task }, { ...report, worker: context.actor });
      return undefined;
    },
    finish: async ({ db, parameters }) => ({
      sandboxFault: (await findRun(db, parameters))?.fault === true,
      runsOver: await areRunsOver(db, parameters.job),
    }),
  },

  "candidate.abandon": {
    async begin({ parameters: { job } }, tx) {
      await tx.insertInto("gate_abandoned").values({ job }).execute();
      return undefined;
    },
    finish: nothing,
  },

  "hidden_tests.show": {
    async finish({ db, escrow, tasks, parameters: { job, task } }) {
      const key = await committed(db, escrow, job);
      return {
        sealed: await tasks.open(task),
        patch: await openPatch(db, tasks, key),
        screeningRuns: await tasks.openScreeningRuns(task),
        report: standingReport(await openReports(db, tasks, key)),
        secondCheck: await explainedAnswers(db, tasks, task, job),
      };
    },
  },

  "fix.show": {
    async finish({ db, escrow, tasks, parameters: { job } }) {
      const key = await committed(db, escrow, job);
      const patch = await openPatch(db, tasks, key);
      if (!patch) throw notUploaded("The reviewer paid without one, so there is no fix to fetch.");
      return { sealed: await tasks.open(key.task), patch };
    },
  },
};

async function committed(db: Database, escrow: GateParts["escrow"], job: string): Promise<PatchKey> {
  const { terms, patch } = present(await readJob(db, escrow, job), "job");
  return { task: terms.task, job, patch: patch ?? NO_DIGEST };
}

function notUploaded(hint: string): Refusal {
  return new Refusal("PATCH_NOT_UPLOADED", "No patch with the committed digest has been uploaded.", { hint });
}
