import { downloadFix, downloadJob, receiptFile } from "../../jobs/actions/deliveries.js";
import { openJob } from "../../jobs/actions/open-job.js";
import { cancelJob, claimJob, disputeJob, fundJob } from "../../jobs/actions/party-calls.js";
import { submitPatch } from "../../jobs/actions/submit-patch.js";
import type { FleetSettings } from "../../jobs/fleet/offered-isolation.js";
import type { Parts } from "../../jobs/parts.js";
import { followEvents } from "../../jobs/records/follow-events.js";
import { readJobEvents } from "../../jobs/records/job-events.js";
import { listJobs } from "../../jobs/records/list-jobs.js";
import { viewJob } from "../../jobs/records/view-job.js";
import { visibleJob } from "../../jobs/records/visible-job.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { JOB_ROUTES } from "../../wire/routes/job-routes.js";
import type { Handlers } from "../handlers.js";

export function jobHandlers(parts: Parts, fleet: FleetSettings = {}): Handlers<typeof JOB_ROUTES> {
  return {
    openJob: async ({ caller, body }) => viewJob(parts, caller, await openJob(parts, caller, body, fleet)),
    listJobs: ({ caller, query }) => listJobs(parts, caller, { ...query, mine: query.mine === "true" }),
    getJob: ({ caller, params }) => viewJob(parts, caller, params.job),

    fundJob: ({ caller, params: { job }, body }) =>
      fundJob(parts, caller, job, body.label).then(() => viewJob(parts, caller, job)),
    cancelJob: ({ caller, params: { job } }) => cancelJob(parts, caller, job).then(() => viewJob(parts, caller, job)),
    claimJob: ({ caller, params: { job } }) => claimJob(parts, caller, job).then(() => viewJob(parts, caller, job)),
    disputeJob: ({ caller, params: { job }, body }) =>
      disputeJob(parts, caller, job, body.statement).then(() => viewJob(parts, caller, job)),
    submitPatch: ({ caller, params, body }) => submitPatch(parts, caller, params.job, body),

    async getTimeline({ caller, params: { job } }) {
      await visibleJob(parts, caller, job);
      return { items: await readJobEvents(parts.db, job) };
    },
    async followJob({ caller, params: { job }, lastEventId, signal }) {
      await visibleJob(parts, caller, job);
      return followEvents(parts, job, parseEventId(lastEventId), signal);
    },

    downloadJob: async ({ caller, params: { job } }) => ({
      content: await downloadJob(parts, caller, job),
      name: `job-${job.slice(0, 12)}.tar.gz`,
    }),
    getReceipt: async ({ caller, params }) => ({ content: await receiptFile(parts, caller, params.job) }),
    downloadFix: async ({ caller, params: { job } }) => ({
      content: await downloadFix(parts, caller, job),
      name: `fix-${job.slice(0, 12)}.patch`,
    }),
  };
}

function parseEventId(header = ""): bigint {
  if (/^\d{0,18}$/.test(header)) return BigInt(header);
  const hint = "Give the `id` of the last event that you read, or leave the header out to begin with the first.";
  throw new Refusal("EVENT_ID_INVALID", "Last-Event-ID is not an event's id.", { hint });
}
