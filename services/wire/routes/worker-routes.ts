import { z } from "zod";
import type { Routes } from "../route.js";
import { digest, isolation, uuid } from "../scalars.js";
import { lease, work } from "../work.js";

const roles = ["worker"] as const;
const bytes = { media: "application/octet-stream" } as const;
const attempt = z.coerce.number<number>().int().min(1).max(1_000_000);
/** As much as the gate takes. */
const REPORT_BYTES = 64 * 2 ** 20;
const sandbox = isolation.default("bubblewrap");
const done = z.object({});

export const WORKER_ROUTES = {
  greetService: {
    method: "POST",
    path: "/v1/worker",
    summary: "Check a worker's token, name its sandbox, and read the settings that it must follow",
    roles,
    body: z.strictObject({ sandbox }),
    response: z.object({ worker: z.string(), version: z.string(), leaseSeconds: z.number().positive() }),
  },
  takeLease: {
    method: "POST",
    path: "/v1/worker/leases",
    summary: "Lease the work that the queue offered, or else any that is overdue",
    roles,
    body: z.strictObject({ offered: work.optional(), sandbox }),
    response: z.object({ taken: lease.nullable(), leaseSeconds: z.number().positive() }),
  },
  takeMaterial: {
    method: "POST",
    path: "/v1/worker/material",
    summary: "Start an attempt under a lease, and download what it needs",
    roles,
    body: lease,
    response: bytes,
  },
  sendHeartbeat: {
    method: "POST",
    path: "/v1/worker/heartbeats",
    summary: "Extend a lease, and learn whether the work is still wanted",
    roles,
    body: lease,
    response: z.object({ wanted: z.boolean() }),
  },
  giveUpLease: {
    method: "POST",
    path: "/v1/worker/releases",
    summary: "Give up a lease without a report",
    roles,
    body: lease.extend({ reason: z.enum(["stopped", "failed"]) }),
    response: done,
  },
  reportScreening: {
    method: "POST",
    path: "/v1/worker/screenings/:task/:attempt",
    summary: "Post a screening's report, as JSON",
    roles,
    params: z.object({ task: uuid, attempt }),
    query: z.object({ lease: uuid }),
    body: bytes,
    bodyLimit: REPORT_BYTES,
    response: done,
  },
  reportRun: {
    method: "POST",
    path: "/v1/worker/runs/:job/:attempt",
    summary: "Post a run's evidence, as JSON",
    roles,
    params: z.object({ job: digest, attempt }),
    query: z.object({ lease: uuid }),
    body: bytes,
    bodyLimit: REPORT_BYTES,
    response: done,
  },
  reportChallenge: {
    method: "POST",
    path: "/v1/worker/challenges/:challenge/:attempt",
    summary: "Post a challenge's runs, as JSON",
    roles,
    params: z.object({ challenge: uuid, attempt }),
    query: z.object({ lease: uuid }),
    body: bytes,
    bodyLimit: REPORT_BYTES,
    response: done,
  },
} as const satisfies Routes;
