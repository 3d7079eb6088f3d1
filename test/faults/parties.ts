import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { ApiError, type JobView } from "../../services/client/index.js";
import type { Call } from "../../services/escrow/calls.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { decisionDigest, decisionOf, type Outcome } from "../../verifier-js/format/decision.js";
import { RIGHT, smallTask, WRONG } from "../gate/small-task.js";
import { admittedTask } from "../serve/served.js";
import { newParty, type Party } from "../support/service.js";
import type { Deployment } from "./deployment.js";

export interface Story {
  readonly patch: Buffer;
  readonly verdict: string;
  readonly reason: string;
  readonly hold: "unproven" | "dispute" | null;
  readonly outcome: Outcome;
}

const PASS = { patch: RIGHT, verdict: "PASS", reason: "ALL_TESTS_PASSED", hold: null, outcome: "pay" } as const;
const FAIL = { patch: WRONG, verdict: "FAIL", reason: "BUG_NOT_FIXED", hold: null, outcome: "refund" } as const;
const UNPROVEN = { ...PASS, verdict: "INCONCLUSIVE", reason: "TASK_UNPROVEN", hold: "unproven" } as const;
const DISPUTED = { ...PASS, hold: "dispute", outcome: "unwind" } as const;
const STORIES: readonly Story[] = [PASS, UNPROVEN, FAIL, DISPUTED, PASS, PASS, FAIL, PASS, FAIL, PASS];

const SUBMISSIONS_AN_AGENT = 3;
const MONTH = 30 * 86_400;

export interface Played extends Pick<JobView, "id" | "terms"> {
  readonly story: Story;
  readonly agent: Party;
  /** As the agent got it, the moment that there was one. */
  receipt?: Uint8Array;
}

export type Parties = Awaited<ReturnType<typeof gatherParties>>;

/** A client with two tasks, a reviewer, and as many agents as it takes. Each has its own way to the chain. */
export async function gatherParties({ url, operator, chain, skip }: Deployment, signal: AbortSignal) {
  const played: Played[] = [];
  const errors: string[] = [];

  /** Repeats a request for as long as the service is out, under one idempotency key. A refusal ends the test. */
  async function insist<T>(ask: (call: { idempotencyKey: string; signal: AbortSignal }) => Promise<T>): Promise<T> {
    for (const call = { idempotencyKey: randomUUID(), signal }; ; await sleep(200, undefined, { signal })) {
      try {
        return await ask(call);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (error.status > 0 && error.status < 500 && error.retryAfterMs === undefined) throw error;
        errors.push(`${error.status} ${error.code}`);
      }
    }
  }

  async function party(role: "client" | "agent" | "reviewer"): Promise<Party> {
    const made = await insist(() => newParty(url, operator, role));
    await chain.endow(made.address);
    return made;
  }

  function unprovenTask(): Promise<string> {
    const folder = smallTask();
    rmSync(join(folder, "reference.patch"));
    return admittedTask(client.client, folder);
  }

  const [client, reviewer] = await Promise.all([party("client"), party("reviewer")]);
  const [proven, unproven] = await Promise.all([admittedTask(client.client), unprovenTask()]);
  const agents: Promise<Party>[] = [];
  const send = ({ signer }: Party, call: Call) => chain.escrow.send(signer, call, randomUUID());

  async function reach(job: string, ...states: string[]): Promise<JobView> {
    for (; ; await sleep(250, undefined, { signal })) {
      const view = await insist((call) => operator.getJob({ job, ...call }));
      if (states.includes(view.state) || view.state === "settled") return view;
    }
  }

  /** Takes a job from its terms to its settlement. */
  async function play(index: number): Promise<void> {
    const story = STORIES[index % STORIES.length]!;
    const agent = await (agents[Math.floor(index / SUBMISSIONS_AN_AGENT)] ??= party("agent"));
    const body = {
      ...(story.hold === "unproven" ? { task: unproven } : { task: proven, deposit: `${70 + index}` }),
      ...{ bounty: `${1000 + index}`, submitWindow: MONTH, verdictWindow: MONTH, reviewWindow: MONTH },
      disputeWindow: story.hold ? MONTH : 1,
    };
    const { id: job, terms, signature } = await insist((call) => client.client.openJob({ body, ...call }));
    const record: Played = { id: job, terms, story, agent };
    played.push(record);
    await send(client, { type: "fund", terms, signature });
    await send(agent, { type: "claim", job: terms });
    const steps = [
      () => insist((call) => agent.client.submitPatch({ job, body: story.patch, ...call })),
      () => send(agent, { type: "submit", job: terms, patch: sha256(story.patch) }),
    ];
    // Every third agent commits before it uploads, so an outage can come between the two.
    for (const step of index % 3 === 0 ? steps.reverse() : steps) await step();

    const { verdict, reason, receipt } = await reach(job, "judged", "held");
    expect({ job, verdict, reason }).toEqual({ job, verdict: story.verdict, reason: story.reason });
    record.receipt = await insist((call) => agent.client.getReceipt({ job, ...call }));
    if (story.hold === "dispute") await send(client, { type: "dispute", job: terms });
    if (story.hold) {
      await reach(job, "held");
      const decision = { job, receipt: receipt!, outcome: story.outcome, reasonText: "As the tests show." };
      const signature = await reviewer.signer.signDigest(decisionDigest(terms, decisionOf(decision)));
      await insist((call) => reviewer.client.postDecision({ job, body: { ...decision, signature }, ...call }));
    } else await skip(1);
    await reach(job, "settled");
  }

  return { client, played, errors, play, insist };
}
