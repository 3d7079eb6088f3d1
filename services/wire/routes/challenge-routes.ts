import { z } from "zod";
import { beliefView } from "../belief.js";
import { newPass, passSummary, passView, taskName } from "../challenge.js";
import type { Routes } from "../route.js";
import { pageOf, paging, uuid } from "../scalars.js";

const roles = ["operator"] as const;

export const CHALLENGE_ROUTES = {
  listBeliefs: {
    method: "GET",
    path: "/v1/tasks/:task/beliefs",
    summary: "List what is believed of a task and its jobs, least confident first",
    roles: ["client", "operator"],
    params: z.object({ task: taskName }),
    query: z.object(paging),
    response: pageOf(beliefView),
  },
  startPass: {
    method: "POST",
    path: "/v1/challenge-passes",
    summary: "Start a challenge pass",
    roles,
    body: newPass,
    status: 202,
    response: passView,
  },
  listPasses: {
    method: "GET",
    path: "/v1/challenge-passes",
    summary: "List the challenge passes, newest first",
    roles,
    query: z.object(paging),
    response: pageOf(passSummary),
  },
  getPass: {
    method: "GET",
    path: "/v1/challenge-passes/:pass",
    summary: "Read what a challenge pass has found",
    roles,
    params: z.object({ pass: uuid }),
    response: passView,
  },
} as const satisfies Routes;
