import fc from "fast-check";
import { expect, test } from "vitest";
import { nextSteps } from "../../services/cli/escrow/next-steps.js";
import { duration } from "../../services/cli/escrow/words/quantities.js";
import type { JobCall } from "../../services/escrow/calls.js";
import type { Job } from "../../services/escrow/job.js";
import { EscrowRefusal } from "../../services/escrow/refusals.js";
import { applyCall } from "../../services/escrow/shadow/rules.js";
import { TERMS } from "../../vectors/generator/service-receipts.js";
import { decisionDigest } from "../../verifier-js/format/decision.js";
import { freezeDigest } from "../../verifier-js/format/freeze.js";
import { verdictDigest } from "../../verifier-js/format/settlement.js";
import { VERDICTS } from "../../verifier-js/format/statement.js";
import { jobId } from "../../verifier-js/format/terms.js";
import { wallets } from "../support/chain.js";
import { RECEIPT } from "./operator.js";

const { client, agent, reviewer, settlement, stranger } = wallets;
const terms = { ...TERMS, client: client.address, reviewer: reviewer.address };
const [id, patch, receipt] = [jobId(terms), TERMS.salt, RECEIPT];

/** Every call on the job, well signed. The stranger is the ledger's current key. */
async function everyCall(): Promise<JobCall[]> {
  const decision = { job: id, receipt, outcome: "pay", reason: patch } as const;
  const calls: JobCall[] = [
    ...(["cancel", "claim", "dispute"] as const).map((type) => ({ type, job: id })),
    { type: "submit", job: id, patch },
    { type: "freeze", job: id, signature: await stranger.signDigest(freezeDigest(terms, decision)) },
    { type: "decide", ...decision, signature: await reviewer.signDigest(decisionDigest(terms, decision)) },
  ];
  for (const verdict of VERDICTS) {
    const message = { job: id, patch, payee: agent.address, verdict, receipt };
    for (const key of [settlement, stranger]) {
      calls.push({ type: "postVerdict", ...message, signature: await key.signDigest(verdictDigest(terms, message)) });
    }
  }
  return calls;
}

test("in every state that a job can reach, `status` offers just what the rules allow", async () => {
  const calls = await everyCall();
  const apply = (job: Job, call: JobCall, caller: string, now: number, keyRevoked: boolean): Job | undefined => {
    const keys = { keyAdmin: caller, settlementKey: stranger.address, revoked: keyRevoked ? [job.key] : [] };
    try {
      return applyCall({ now, caller, token: terms.token, ...keys, job, credit: 0n }, call).job;
    } catch (error) {
      if (error instanceof EscrowRefusal) return undefined;
      throw error;
    }
  };
  const blank = { agent: null, patch: null, verdict: null, receipt: null, hold: null, disputed: false, outcome: null };
  const jobs: Job[] = [{ id, terms, key: settlement.address, state: "open", deadline: 1, ...blank }];
  for (const job of jobs) {
    for (const keyRevoked of [false, true]) {
      const allowed = [client, agent].flatMap(({ address }) =>
        calls.flatMap((call) => {
          const after = apply(job, call, address, 0, keyRevoked);
          if (after && !jobs.some((seen) => JSON.stringify(seen) === JSON.stringify(after))) jobs.push(after);
          return after ? [{ call: call.type, address }] : [];
        }),
      );
      const { steps, timeOut } = nextSteps({ ...job, now: 0, keyRevoked });
      expect(new Set(steps.map(({ call }) => call))).toEqual(new Set(allowed.map(({ call }) => call)));
      for (const { call, role, address } of steps) {
        if (address && role !== "reviewer")
          expect(allowed.filter((one) => one.call === call)).toEqual([{ call, address }]);
      }
      const end = job.deadline ?? 0;
      const ended = apply(job, { type: "settle", job: id }, agent.address, end, keyRevoked);
      expect(timeOut).toBe(ended ? (ended.outcome ?? ended.state) : null);
      expect(nextSteps({ ...job, now: end, keyRevoked }).steps).toEqual([]);
    }
  }
  expect(new Set(jobs.map(({ state, hold }) => (state === "held" ? hold : state))).size).toBe(9);
});

test("a window is shown exactly", () => {
  const SIZES: Record<string, number> = { d: 86_400, h: 3600, min: 60, s: 1 };
  const property = fc.property(fc.nat(90 * 86_400), (seconds) => {
    const parts = [...duration(seconds).matchAll(/(\d+) (\w+)/g)];
    expect(parts.reduce((sum, [, count, unit]) => sum + Number(count) * SIZES[unit!]!, 0)).toBe(seconds);
  });
  fc.assert(property, { seed: 5 });
});
