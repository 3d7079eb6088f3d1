import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import type { Escrow, Sent } from "../../services/escrow/escrow.js";
import { BURN, type Job, OUTCOMES } from "../../services/escrow/job.js";
import { VERDICTS } from "../../verifier-js/format/statement.js";
import { START_TIME, testWallet, wallets } from "../support/chain.js";
import { BACK_ENDS } from "./back-ends.js";
import { PlayedJob } from "./played-job.js";

const { client, agent, reviewer, stranger, admin } = wallets;
const MOVES = ["fund", "cancel", "claim", "submit", "judge", "dispute", "freeze", "decide", "settle"] as const;
type Move = (typeof MOVES)[number] | "withdraw" | "rotate" | "revoke";

// Calls drawn evenly would seldom get a job past its first states, so most are drawn from those that fit its state.
const FITTING: Record<string, Move[]> = {
  none: ["fund"],
  open: ["claim"],
  claimed: ["submit"],
  submitted: ["judge"],
  judged: ["dispute", "dispute", "freeze", "settle"],
  held: ["decide", "decide", "freeze", "settle"],
  settled: ["withdraw"],
};

const rarely = <T>(rare: fc.Arbitrary<T>, oneIn: number): fc.Arbitrary<T | undefined> =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary: rare, weight: 1 });

const step = fc.record({
  stray: rarely(fc.constantFrom<Move>(...MOVES, "withdraw", "rotate", "rotate", "revoke"), 4),
  pick: fc.nat(11),
  impostor: rarely(fc.constantFrom("client", "agent", "reviewer", "stranger"), 8),
  nearDeadline: rarely(fc.constantFrom(-1, -1, 0, 1), 8),
  verdict: fc.constantFrom(...VERDICTS, "PASS", "FAIL"),
  outcome: fc.constantFrom(...OUTCOMES),
  newestKey: fc.boolean(),
});
const money = fc.constantFrom("0", "1", "5000000", "5000000", "5000000");
const story = fc.record({ deposit: money, bond: money, steps: fc.array(step, { minLength: 8, maxLength: 12 }) });

/** The two ledgers have different addresses, and so different job ids. */
function comparable(value: unknown, { ledger }: Escrow, job: PlayedJob): unknown {
  const text = JSON.stringify(value, (name, member) => (["id", "chainId", "transaction"].includes(name) ? 0 : member));
  return JSON.parse(
    [job.id, ledger.contract, ledger.token.address].reduce((rest, own) => rest.replaceAll(own, ""), text),
  );
}

test("the contract and the shadow ledger answer the same random calls in the same way", async () => {
  const backEnds = await Promise.all([BACK_ENDS.chain(), BACK_ENDS.shadow()]);
  onTestFinished(async () => void (await Promise.all(backEnds.map(({ stop }) => stop()))));
  const seen = new Set<string>();
  let [now, keys, jobs, newest] = [START_TIME, 0, 0, wallets.settlement];

  const property = fc.asyncProperty(story, async ({ deposit, bond, steps }) => {
    if (await backEnds[1].escrow.isRevoked(newest.address)) {
      newest = testWallet(`key ${++keys}`);
      for (const { escrow } of backEnds)
        await escrow.send(admin, { type: "rotateKey", key: newest.address }, `${keys}`);
    }
    const [first, salt] = [newest, `${++jobs}`.padStart(64, "0")];
    const played = backEnds.map(
      ({ escrow }) => new PlayedJob(escrow, { deposit, bond, salt, bounty: "5000000" }, first),
    );
    let job: Job | undefined;

    for (const { stray, pick, impostor, nearDeadline, verdict, outcome, newestKey } of steps) {
      const fitting = FITTING[job?.state ?? "none"]!;
      const move = stray ?? fitting[pick % fitting.length]!;
      const offset = nearDeadline ?? (move === "settle" && !stray ? 0 : undefined);
      if (offset !== undefined && job?.deadline && job.deadline + offset > now) {
        now = job.deadline + offset;
        await Promise.all(backEnds.map(({ setTime }) => setTime(now)));
      }
      const by = impostor && wallets[impostor];
      const key = by ?? (newestKey ? newest : first);
      const next = testWallet(`key ${move === "rotate" ? ++keys : keys}`);
      const calls = (one: PlayedJob): Record<Move, () => Promise<Sent>> => ({
        fund: () => one.fund(by, newest),
        cancel: () => one.cancel(by),
        claim: () => one.claim(by === stranger ? reviewer : by),
        submit: () => one.submit(by),
        judge: () => one.judge(verdict, key),
        dispute: () => one.dispute(by ?? (job?.verdict === "PASS" ? client : agent)),
        freeze: () => one.freeze(key),
        decide: () => one.decide(outcome, by),
        settle: () => one.settle(),
        withdraw: () =>
          one.send(stranger, { type: "withdraw", account: [client.address, agent.address, BURN][pick % 3]! }),
        rotate: () => one.send(by ?? admin, { type: "rotateKey", key: next.address }),
        revoke: () => one.send(by ?? admin, { type: "revokeKey", key: key.address }),
      });

      const [onChain, inShadow] = await Promise.all(
        backEnds.map(async ({ escrow }, index) => {
          const one = played[index]!;
          const call = calls(one)[move];
          const answer = await call().catch((error) => error.diagnostic ?? Promise.reject(error));
          return comparable({ answer, job: await escrow.job(one.terms) }, escrow, one) as {
            answer: Partial<Sent> & { code?: string };
            job?: Job;
          };
        }),
      );
      expect(inShadow, `${move} at ${job?.state}`).toEqual(onChain);
      const { answer } = onChain!;
      job = onChain!.job;
      if (move === "rotate" && answer.events) newest = next;
      for (const mark of [answer.code ?? move, job?.hold, job?.outcome]) seen.add(`${mark}`);
    }
    for (const account of [client.address, agent.address, BURN]) {
      const [onChain, inShadow] = await Promise.all(backEnds.map(({ escrow }) => escrow.balances(account)));
      expect(inShadow!.credit).toBe(onChain!.credit);
    }
  });
  // The ledgers carry over from one story to the next, so a failure cannot be shrunk.
  const numRuns = Number(process.env.FIXBOND_TEST_STORIES ?? 20);
  await fc.assert(property, { seed: 5, numRuns, endOnFailure: true, unbiased: true });

  const reached = [...MOVES, ...OUTCOMES, "withdraw", "rotate", "revoke", "inconclusive", "TOO_LATE", "WRONG_CALLER"];
  expect([...seen]).toEqual(expect.arrayContaining(reached));
});
