import { z } from "zod";
import { decisionFile, holdView, jobSummary, jobView } from "../job.js";
import type { Routes } from "../route.js";
import { digest, pageOf, paging } from "../scalars.js";

const params = z.object({ job: digest });

export const HOLD_ROUTES = {
  listHolds: {
    method: "GET",
    path: "/v1/holds",
    summary: "List the jobs held for you, nearest deadline first",
    roles: ["reviewer", "operator"],
    query: z.object(paging),
    response: pageOf(jobSummary),
  },
  getHold: {
    method: "GET",
    path: "/v1/holds/:job",
    summary: "Read a held job's evidence",
    heavy: true,
    roles: ["reviewer"],
    params,
    response: holdView,
  },
  downloadHold: {
    method: "GET",
    path: "/v1/holds/:job/download",
    summary: "Download a held job, for replay",
    heavy: true,
    roles: ["reviewer"],
    params,
    response: { media: "application/gzip" },
  },
  postDecision: {
    method: "POST",
    path: "/v1/holds/:job/decision",
    summary: "Post a reviewer's signed decision",
    roles: ["reviewer"],
    params,
    body: decisionFile,
    response: jobView,
  },
} as const satisfies Routes;
