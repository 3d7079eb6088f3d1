import { z } from "zod";
import { jobEvent, jobState, jobSummary, jobView, newJob, submission } from "../job.js";
import type { Routes } from "../route.js";
import { digest, pageOf, paging, text } from "../scalars.js";

const params = z.object({ job: digest });
const archive = { media: "application/gzip" };

// In shadow mode, fund, cancel, claim and dispute make the call for the account's wallet. On a chain the party sends
// the transaction itself: these then answer with the job if it has taken effect, and with SEND_ON_CHAIN if not.
export const JOB_ROUTES = {
  openJob: {
    method: "POST",
    path: "/v1/jobs",
    summary: "Get signed terms for a job on an admitted task",
    roles: ["client"],
    body: newJob,
    status: 201,
    response: jobView,
  },
  listJobs: {
    method: "GET",
    path: "/v1/jobs",
    summary: "List jobs, newest first",
    roles: "public",
    // By default, the open jobs that the caller could claim. With `mine`, the caller's own in any state.
    query: z.object({ ...paging, state: jobState.optional(), mine: z.enum(["true", "false"]).optional() }),
    response: pageOf(jobSummary),
  },
  getJob: {
    method: "GET",
    path: "/v1/jobs/:job",
    summary: "Read a job and its bug report",
    roles: "public",
    params,
    response: jobView,
  },
  fundJob: {
    method: "POST",
    path: "/v1/jobs/:job/fund",
    summary: "Fund a job",
    roles: ["client"],
    params,
    body: z.strictObject({ label: text(200).optional() }),
    response: jobView,
  },
  cancelJob: {
    method: "POST",
    path: "/v1/jobs/:job/cancel",
    summary: "Cancel a job that nobody has claimed",
    roles: ["client"],
    params,
    response: jobView,
  },
  claimJob: {
    method: "POST",
    path: "/v1/jobs/:job/claim",
    summary: "Claim a job",
    roles: ["agent"],
    params,
    response: jobView,
  },
  downloadJob: {
    method: "GET",
    path: "/v1/jobs/:job/download",
    summary: "Download what an agent may see",
    roles: ["agent", "client"],
    params,
    heavy: true,
    response: archive,
  },
  submitPatch: {
    method: "POST",
    path: "/v1/jobs/:job/patch",
    summary: "Submit a patch. A refusal costs nothing",
    roles: ["agent"],
    params,
    body: { media: "application/octet-stream" },
    status: 202,
    bodyLimit: "patchBytes",
    response: submission,
  },
  getTimeline: {
    method: "GET",
    path: "/v1/jobs/:job/timeline",
    summary: "Read a job's events so far",
    roles: "public",
    params,
    response: z.object({ items: z.array(jobEvent) }),
  },
  followJob: {
    method: "GET",
    path: "/v1/jobs/:job/events",
    summary: "Follow a job's events",
    roles: "public",
    params,
    response: { media: "text/event-stream" },
  },
  getReceipt: {
    method: "GET",
    path: "/v1/jobs/:job/receipt",
    summary: "Fetch a job's receipt file",
    roles: "public",
    params,
    response: { media: "application/json" },
  },
  downloadFix: {
    method: "GET",
    path: "/v1/jobs/:job/fix",
    summary: "Download the accepted fix, as a diff",
    roles: ["client"],
    params,
    heavy: true,
    response: { media: "text/x-diff" },
  },
  disputeJob: {
    method: "POST",
    path: "/v1/jobs/:job/dispute",
    summary: "Dispute a verdict",
    roles: ["client", "agent"],
    params,
    body: z.strictObject({ statement: text(10_000).optional() }),
    response: jobView,
  },
} as const satisfies Routes;
