import type { RouteName } from "../../services/wire/routes.js";
import type { Lease } from "../../services/wire/work.js";
import type { Report } from "./held-worker.js";
import {
  type Audience,
  isDelivered,
  mayClaim,
  type Plot,
  seesJob,
  since,
  type Stage,
  stateOf,
  type Who,
} from "./plots.js";

/** What a call can name. For a route about no job, `plot` is any. */
export interface Scene {
  readonly who: Who;
  readonly stage: Stage;
  readonly plot: Plot;
  readonly audience: Audience;
  readonly task: string;
  readonly digest: string;
  readonly job: string;
  readonly patch: Uint8Array;
  /** The reviewer's real signed decision, once there is one. */
  readonly decision: object | undefined;
  /** What the worker that does the work holds, and will post. */
  readonly screening: Report;
  readonly run: Report | undefined;
  readonly brokenTask: Uint8Array;
  readonly ownersWebhook: string;
  readonly spareToken: string;
  readonly reviewer: string;
}

/**
 * `true` is a success and `false` any refusal. A string is the refusal's code. `MOVE` would succeed and take the story
 * elsewhere, so it is left to the story.
 */
export type Expected = boolean | string;
export const MOVE = "move";

export interface Probe {
  readonly about?: "task" | "job";
  /** Stated again here, so that a role which is added to a route fails the test. */
  readonly callers: readonly Who[];
  readonly input?: (scene: Scene) => object;
  readonly expected?: (scene: Scene) => Expected;
}

const clients = ["owner", "otherClient"] as const;
const agents = ["agent", "invitee", "otherAgent"] as const;
const reviewers = ["reviewer", "otherReviewer"] as const;
const parties = [...clients, ...agents, ...reviewers];
const listeners = [...parties, "operator"] as const;
const accounts = [...listeners, "worker"] as const;
const anyone = [...accounts, "anonymous"] as const;
const [operator, worker] = [["operator"], ["worker"]] as const;

const NOBODY = `0x${"12".repeat(20)}`;
const ZEROS = "0".repeat(64);
const body = (value: unknown) => () => ({ body: value });
const always = (expected: Expected) => () => expected;
const isHeld = ({ plot, stage }: Scene) => stateOf(plot, stage) === "held";
const leaseOf = ({ run, screening }: Scene): Lease => ({
  work: (run ?? screening).work,
  lease: (run ?? screening).lease,
});

/** To anyone but its owner, a task does not exist. */
function onTask(expected: (scene: Scene) => Expected, input: Probe["input"] = () => ({})): Probe {
  return {
    about: "task",
    callers: clients,
    input: (scene) => ({ task: scene.task, ...input(scene) }),
    expected: (scene) => (scene.who === "otherClient" ? "TASK_NOT_FOUND" : expected(scene)),
  };
}

function onJob(
  callers: readonly Who[],
  expected: (scene: Scene) => Expected,
  input: Probe["input"] = () => ({}),
): Probe {
  return {
    about: "job",
    callers,
    input: (scene) => ({ job: scene.job, ...input(scene) }),
    expected: (scene) => (seesJob(scene.who, scene.audience, scene.stage) ? expected(scene) : "JOB_NOT_FOUND"),
  };
}

const onHold = onJob(reviewers, (scene) => scene.who === "reviewer" && isHeld(scene));
const onWebhook = (forOwner: Expected): Probe => ({
  callers: listeners,
  input: ({ ownersWebhook }) => ({ webhook: ownersWebhook }),
  expected: ({ who }) => (who === "owner" ? forOwner : "WEBHOOK_NOT_FOUND"),
});
const isSealed = ({ stage }: Scene) => stage !== "screening" && stage !== "erased";

/** How to call each route, and what each caller must get. A caller who is not listed must be refused for its role. */
export const PROBES: Record<RouteName, Probe> = {
  getService: { callers: anyone },
  getTrust: { callers: anyone },
  readJournal: { callers: anyone, input: () => ({ limit: 5 }) },
  listCheckpoints: { callers: anyone },
  useFaucet: { callers: parties, expected: always("FAUCET_NOT_FOUND") },
  getKeys: { callers: anyone },
  getHealth: { callers: anyone },
  getReadiness: { callers: anyone },
  getMetrics: { callers: anyone },

  listErrata: { callers: anyone, input: () => ({ limit: 3 }) },
  downloadErrata: { callers: anyone },
  addErratum: {
    callers: operator,
    input: body({ receipt: ZEROS, happened: "This.", why: "That.", changed: "Nothing." }),
    expected: always("RECEIPT_NOT_FOUND"),
  },

  getAccount: { callers: accounts },
  getWalletChallenge: { callers: parties, input: body({ address: NOBODY }) },
  proveWallet: {
    callers: parties,
    input: ({ reviewer }) => ({ body: { address: reviewer, signature: "00" } }),
    expected: always(false),
  },
  getBalances: { callers: parties },
  createAccount: {
    callers: operator,
    input: body({ name: "spare", role: "operator" }),
    expected: always("ACCOUNT_EXISTS"),
  },
  listAccounts: { callers: operator },
  issueToken: { callers: operator, input: () => ({ account: "spare" }) },
  listTokens: { callers: operator, input: () => ({ account: "spare" }) },
  revokeToken: { callers: operator, input: ({ spareToken }) => ({ token: spareToken }) },
  getRoster: { callers: anyone },
  addReviewer: { callers: operator, input: ({ reviewer }) => ({ body: { address: reviewer } }) },
  removeReviewer: { callers: operator, input: () => ({ address: NOBODY }) },

  uploadTask: {
    callers: clients,
    input: ({ who, brokenTask }) => ({ body: who === "owner" ? brokenTask : "No archive." }),
    expected: always(false),
  },
  listTasks: { callers: clients },
  getTask: onTask(always(true)),
  approveTask: onTask(isSealed, ({ digest }) => ({ body: { digest } })),
  exportTask: onTask(isSealed),
  eraseTask: {
    ...onTask(
      ({ stage }) => stage === "erased" || (stage === "screening" || stage === "settled" ? MOVE : "TASK_IN_USE"),
    ),
    callers: [...clients, "operator"],
  },

  openJob: onTask(
    (scene) => isSealed(scene) && MOVE,
    ({ task }) => ({ body: { task, bounty: "1" } }),
  ),
  listJobs: {
    callers: anyone,
    input: ({ plot, stage }) => ({ state: stage === "screening" ? undefined : stateOf(plot, stage) }),
  },
  getJob: onJob(anyone, always(true)),
  getTimeline: onJob(anyone, always(true)),
  followJob: onJob(anyone, always(true)),
  getReceipt: onJob(anyone, ({ stage }) => since(stage, "judged")),
  fundJob: onJob(clients, ({ who, stage }) => who === "owner" && (stage !== "unfunded" || MOVE)),
  cancelJob: onJob(clients, ({ who, stage }) => who === "owner" && (stage === "unfunded" || stage === "open") && MOVE),
  claimJob: onJob(agents, ({ who, stage }) => (stage === "open" ? MOVE : who === "agent")),
  downloadJob: onJob(
    [...clients, ...agents],
    ({ who, audience, stage }) =>
      stage !== "erased" && (who === "owner" || who === "agent" || mayClaim(who, audience, stage)),
  ),
  submitPatch: onJob(
    agents,
    ({ who, stage }) => who === "agent" && stage !== "open" && stage !== "erased" && (stage !== "claimed" || MOVE),
    ({ patch }) => ({ body: patch }),
  ),
  downloadFix: onJob(
    clients,
    ({ who, plot, stage }) => who === "owner" && isDelivered(plot, stage) && stage !== "erased",
  ),
  disputeJob: onJob(
    [...clients, ...agents],
    ({ who, plot, stage }) => {
      const loser = plot.verdict === "PASS" ? "owner" : "agent";
      return stateOf(plot, stage) === "judged"
        ? who === loser && MOVE
        : who === plot.disputer && since(stage, "disputed");
    },
    body({ statement: "Another statement." }),
  ),

  listHolds: { callers: [...reviewers, "operator"] },
  getHold: onHold,
  downloadHold: onHold,
  postDecision: onJob(
    reviewers,
    (scene) =>
      scene.who === "reviewer" &&
      scene.decision !== undefined &&
      (isHeld(scene) ? MOVE : since(scene.stage, "settled")),
    ({ decision, job }) => ({
      body: decision ?? { job, receipt: ZEROS, outcome: "pay", reasonText: "Why not.", signature: "" },
    }),
  ),

  listBeliefs: { ...onTask(always(true)), callers: [...clients, "operator"] },
  // A pass would take the story's work from its worker.
  startPass: { callers: operator, input: body({ job: ZEROS }), expected: always("JOB_NOT_FOUND") },
  listPasses: { callers: operator },
  getPass: { callers: operator, input: ({ task }) => ({ pass: task }), expected: always("PASS_NOT_FOUND") },

  createWebhook: { callers: listeners, input: body({ url: "no address" }), expected: always("WEBHOOK_URL_INVALID") },
  listWebhooks: { callers: listeners },
  listDeliveries: onWebhook(true),
  deleteWebhook: onWebhook(MOVE),

  greetService: { callers: worker, input: body({}) },
  // A worker may take any work that waits. What another holds, it must not get, prolong or end.
  takeLease: {
    callers: worker,
    input: (scene) => ({ body: { offered: leaseOf(scene).work } }),
  },
  takeMaterial: { callers: worker, input: (scene) => ({ body: leaseOf(scene) }) },
  sendHeartbeat: { callers: worker, input: (scene) => ({ body: leaseOf(scene) }) },
  giveUpLease: { callers: worker, input: (scene) => ({ body: { ...leaseOf(scene), reason: "failed" } }) },
  reportScreening: {
    about: "task",
    callers: worker,
    input: ({ task, screening }) => ({ task, ...screening }),
    expected: always(false),
  },
  reportChallenge: {
    callers: worker,
    input: ({ task, screening }) => ({ challenge: task, ...screening }),
    expected: always(false),
  },
  reportRun: {
    about: "job",
    callers: worker,
    input: ({ job, run, screening }) => ({ job, ...(run ?? screening) }),
    expected: always(false),
  },
};
