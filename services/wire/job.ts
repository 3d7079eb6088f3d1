import { z } from "zod";
import { beliefView } from "./belief.js";
import {
  address,
  count,
  digest,
  hold,
  instant,
  isolation,
  ledgerTime,
  money,
  outcome,
  text,
  verdict,
} from "./scalars.js";
import { fairness, limits, testSets } from "./task.js";

/** `unfunded` has signed terms and no money yet, and `lapsed` never got any. The others are the ledger's states. */
export const JOB_STATES = ["unfunded", "lapsed", "open", "claimed", "submitted", "judged", "held", "settled"] as const;
export const jobState = z.enum(JOB_STATES);
export type JobState = z.infer<typeof jobState>;

/** How far a submitted job has come. It never tells how far the hidden tests have. */
export const stage = z.enum(["awaiting_patch", "queued", "running", "signing"]);

const window = z
  .int()
  .min(1)
  .max(90 * 86_400);
const windows = z.object({
  claimWindow: window,
  submitWindow: window,
  verdictWindow: window,
  disputeWindow: window,
  reviewWindow: window,
});

export const terms = z.object({
  chainId: count,
  contract: address,
  salt: digest,
  task: digest,
  client: address,
  reviewer: address,
  invited: digest,
  token: address,
  bounty: money,
  deposit: money,
  bond: money,
  fundBy: count,
  ...windows.shape,
  isolation,
});

export const newJob = z.strictObject({
  task: z.uuid(),
  bounty: money,
  deposit: money.optional(),
  bond: money.optional(),
  /** By default, one from the roster. */
  reviewer: address.optional(),
  /** Without it, the job is public. */
  invited: z.array(address).max(5000).optional(),
  /** The weakest sandbox in which a patch may run. The terms never have less than the service's own minimum. */
  isolation: isolation.optional(),
  fundWithin: window.optional(),
  ...windows.partial().shape,
});

const tally = z.object({ total: count, passed: count });
const counts = z.object({ runs: count, hidden: tally, regression: tally, inProcess: tally });

export const decisionFile = z.strictObject({
  job: digest,
  receipt: digest,
  outcome,
  reasonText: text(20_000),
  signature: z.string().regex(/^(?:[0-9a-f]{2}){0,4096}$/),
});

export const jobSummary = z.object({
  id: digest,
  title: z.string(),
  state: jobState,
  stage: stage.nullable(),
  terms,
  proven: z.boolean(),
  ...fairness.shape,
  approved: z.boolean(),
  deadline: ledgerTime.nullable(),
  agent: address.nullable(),
  patch: digest.nullable(),
  /** These two are set once the verdict is on the ledger. */
  verdict: verdict.nullable(),
  receipt: digest.nullable(),
  hold: hold.nullable(),
  disputed: z.boolean(),
  outcome: outcome.nullable(),
  createdAt: instant,
});
export type JobSummary = z.infer<typeof jobSummary>;

export const jobView = jobSummary.extend({
  now: ledgerTime,
  bugReport: z.string().nullable(),
  /** The settlement key's signature of the terms, with which they are funded. */
  signature: z.string(),
  keyRevoked: z.boolean(),
  reason: z.string().nullable(),
  counts: counts.nullable(),
  /** For an invited agent: what its claim must carry. */
  proof: z.array(digest).optional(),
  /** For an agent who may claim the job, or has: how many more of its patches the task allows to be judged. */
  submissionsLeft: count.optional(),
  /** For the client. */
  invited: z.array(address).optional(),
  /** For the agent and the reviewer: the reviewer's words can quote the patch. For the client too, once it has the fix. */
  decision: decisionFile.optional(),
});
export type JobView = z.infer<typeof jobView>;

/** One step of a job's life. It holds nothing that the ledger or a receipt does not make public. */
export const jobEvent = z.object({
  /** It rises with each of a job's events. As an event stream's `id`, it resumes the stream. */
  id: z.string(),
  job: digest,
  type: z.enum([
    "created",
    "lapsed",
    "funded",
    "claimed",
    "submitted",
    "queued",
    "running",
    "signing",
    "judged",
    "held",
    "decided",
    "settled",
  ]),
  at: instant,
  state: jobState,
  deadline: ledgerTime.nullable(),
  verdict: verdict.optional(),
  reason: z.string().optional(),
  receipt: digest.optional(),
  hold: hold.optional(),
  outcome: outcome.optional(),
});
export type JobEvent = z.infer<typeof jobEvent>;

export const submission = z.object({
  patch: digest,
  repairs: z.array(z.object({ code: z.string(), message: z.string() })),
  setAside: z.array(z.string()),
  /** False until the ledger has this digest. On a chain, the agent commits it with its own wallet. */
  committed: z.boolean(),
});

const run = z.object({
  ending: z.enum(["completed", "crashed", "time_limit", "memory_limit", "sandbox_fault"]),
  milliseconds: z.number(),
  tests: z.array(
    z.object({
      id: z.string(),
      outcome: z.enum(["passed", "failed", "skipped"]),
      delegated: count,
      declined: z.boolean(),
      doubted: z.boolean(),
    }),
  ),
});

const share = z.object({ client: money, agent: money, burnt: money });

/** All that a reviewer needs to decide a held job. */
export const holdView = z.object({
  job: jobView,
  /** The disputing party's words. */
  statement: z.string().nullable(),
  /** A clean diff of the tree that ran. Null if no patch came. */
  diff: z.string().nullable(),
  setAside: z.array(z.string()),
  tests: testSets,
  limits,
  /** Screening's runs, the candidate's, and the control if one was needed. */
  runs: z.object({ base: z.array(run), reference: z.array(run), candidate: z.array(run), control: run.nullable() }),
  secondCheck: z.array(z.object({ channel: z.string(), opinion: z.string(), reason: z.string() })),
  /** What the job rests on, least confident first and at most 200. Noise is why a challenge froze it. */
  beliefs: z.array(beliefView),
  /** What each decision would credit to whom. */
  outcomes: z.object({ pay: share, refund: share, unwind: share }),
  /** What happens if nobody decides in time. */
  timeOut: outcome,
});
export type HoldView = z.infer<typeof holdView>;
