import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Call } from "../../services/escrow/calls.js";
import type { Ledger } from "../../services/escrow/escrow.js";
import type { Change } from "../../services/escrow/events.js";
import { type Job, OUTCOMES } from "../../services/escrow/job.js";
import { EscrowRefusal } from "../../services/escrow/refusals.js";
import { loserOf } from "../../services/escrow/shadow/money.js";
import { applyCall, type Effect } from "../../services/escrow/shadow/rules.js";
import type { Caller } from "../../services/jobs/caller.js";
import { backOff } from "../../services/jobs/life/back-off.js";
import { type Life, newLife } from "../../services/jobs/life/life.js";
import { nextStep } from "../../services/jobs/life/next-step.js";
import { watchUptime } from "../../services/jobs/life/uptime.js";
import { type Happening, transition } from "../../services/jobs/life/transition.js";
import { MAY, standingOf } from "../../services/jobs/records/access.js";
import { decisionDigest } from "../../verifier-js/format/decision.js";
import { freezeDigest } from "../../verifier-js/format/freeze.js";
import { verdictDigest } from "../../verifier-js/format/settlement.js";
import { VERDICTS } from "../../verifier-js/format/statement.js";
import { jobId } from "../../verifier-js/format/terms.js";
import { testTerms, wallets } from "../support/chain.js";

const [A, B] = ["a".repeat(64), "b".repeat(64)];
const token = { address: `0x${"1".repeat(40)}` };
const terms = testTerms({ chainId: 0, contract: `0x${"2".repeat(40)}`, token } as Ledger, { salt: A, fundBy: 500 });
const [job, key, agent] = [jobId(terms), wallets.settlement.address, wallets.agent.address];
const tally = { total: 1, passed: 1 };
const finding = { reason: "ALL_PASSED", counts: { runs: 2, hidden: tally, regression: tally, inProcess: tally } };

const EVENTS = {
  lapsed: { type: "lapsed" },
  funded: { type: "funded", job, terms, key, deadline: 1000 },
  claimed: { type: "claimed", job, agent, deadline: 2000 },
  submitted: { type: "submitted", job, patch: A, deadline: 4000 },
  queued: { type: "queued" },
  running: { type: "running" },
  signing: { type: "signing" },
  judged: { type: "judged", job, verdict: "PASS", receipt: B, key, deadline: 8000, finding },
  disputed: { type: "held", job, hold: "dispute", deadline: 9000 },
  frozen: { type: "held", job, hold: "freeze", deadline: 9000 },
  decided: { type: "decided", job, outcome: "pay", reason: A },
  settled: { type: "settled", job, outcome: "pay" },
  revoked: { type: "keyRevoked", key },
} as const satisfies Record<string, Happening>;

const lifeAfter = (story: string): Life =>
  (story.match(/\w+/g) ?? []).reduce((life, name) => transition(life, EVENTS[name as "lapsed"])!, newLife(terms));
const SUBMITTED = "funded claimed submitted";

describe("the state machine", () => {
  test.each([
    ["", "unfunded", "lapsed funded"],
    ["lapsed", "lapsed", "funded"],
    ["funded", "open", "claimed settled revoked"],
    ["funded revoked", "open", "claimed settled"],
    ["funded claimed", "claimed", "submitted settled revoked"],
    [SUBMITTED, "submitted awaiting_patch", "queued judged settled revoked"],
    [`${SUBMITTED} queued`, "submitted queued", "running signing judged settled revoked"],
    [`${SUBMITTED} queued running`, "submitted running", "signing judged settled revoked"],
    [`${SUBMITTED} queued signing`, "submitted signing", "judged settled revoked"],
    [`${SUBMITTED} queued judged`, "judged", "disputed frozen settled revoked"],
    [`${SUBMITTED} judged disputed`, "held", "frozen decided settled revoked"],
    [`${SUBMITTED} judged disputed frozen`, "held", "decided settled revoked"],
    [`${SUBMITTED} judged frozen decided`, "held", "settled revoked"],
    [`${SUBMITTED} queued settled`, "settled", "revoked"],
  ])("after '%s' a job is %s, and takes only: %s", (story, where, takes) => {
    const life = lifeAfter(story);
    expect(`${life.state} ${life.stage ?? ""}`.trim()).toBe(where);
    const taken = Object.entries(EVENTS).filter(([, event]) => transition(life, event));
    expect(taken.map(([name]) => name).join(" ")).toBe(takes);
  });

  test("another key's revocation changes nothing", () => {
    expect(transition(lifeAfter("funded"), { type: "keyRevoked", key: agent })).toBeUndefined();
  });
});

describe("the next step", () => {
  // The verdict window is 3000 s and ends at 4000: its grace ends at 1600, and its last quarter begins at 3250.
  test.each([
    ["", 499, undefined, 500],
    ["", 500, "lapse", undefined],
    ["lapsed", 9999, undefined, undefined],
    ["funded", 999, undefined, 1000],
    ["funded", 1000, "settle", undefined],
    ["funded claimed", 2000, "settle", undefined],
    [SUBMITTED, 1599, undefined, 1600],
    [SUBMITTED, 1600, "judge", 4000],
    [SUBMITTED, 4000, "settle", undefined],
    [`${SUBMITTED} queued`, 3249, undefined, 3250],
    [`${SUBMITTED} queued`, 3250, "abandon", 4000],
    [`${SUBMITTED} queued running`, 3999, "abandon", 4000],
    [`${SUBMITTED} queued running`, 4000, "settle", undefined],
    [`${SUBMITTED} queued signing`, 1000, "judge", 4000],
    [`${SUBMITTED} queued signing`, 4000, "settle", undefined],
    [`${SUBMITTED} judged`, 7999, undefined, 8000],
    [`${SUBMITTED} judged`, 8000, "settle", undefined],
    [`${SUBMITTED} judged disputed`, 8999, undefined, 9000],
    [`${SUBMITTED} judged disputed`, 9000, "settle", undefined],
    [`${SUBMITTED} judged settled`, 9999, undefined, undefined],
  ])("after '%s', at %i: %s until %s", (story, now, step, until) => {
    expect(nextStep({ ...lifeAfter(story), terms }, now)).toEqual({ step, until });
  });

  test("a verdict that the gate never signed is frozen, and never paid out", () => {
    const forged = { ...lifeAfter(`${SUBMITTED} judged`), terms, finding: null };
    expect([7999, 8000].map((now) => nextStep(forged, now).step)).toEqual(["freeze", undefined]);
    expect(nextStep({ ...forged, keyRevoked: true }, 8000).step).toBe("settle");
  });
});

test("a server is up since its last failure, silence or slow answer", async () => {
  let time = 0;
  const uptime = watchUptime(() => time * 1000);
  /** The ledger's time is read as the pass begins. */
  const upSince = async (at: number, seconds = 0) => {
    time = at;
    return (await uptime(async () => ((time += seconds), at))).upSince;
  };
  expect([await upSince(100), await upSince(110), await upSince(121), await upSince(122)]).toEqual([
    100, 100, 121, 121,
  ]);
  await expect(uptime(() => Promise.reject(new Error("No answer.")))).rejects.toThrow("No answer.");
  expect([await upSince(123), await upSince(124, 50), await upSince(175)]).toEqual([123, 124, 175]);
});

test.each([
  [0, Infinity, 1],
  [5, Infinity, 32],
  [5000, Infinity, 900],
  [9, 100, 50],
  [9, 1, 1],
])("after %i failures, with %d s left, a step waits %i s", (failures, left, seconds) => {
  expect(backOff(failures, left)).toBe(seconds);
});

describe("beside the ledger's rules", () => {
  const signatures = new Map<string, Promise<string>>();
  function signed(by: keyof typeof wallets, digest: string): Promise<string> {
    if (!signatures.has(by + digest)) signatures.set(by + digest, wallets[by].signDigest(digest));
    return signatures.get(by + digest)!;
  }

  /** What a party might do next. `pick` chooses among the calls that the state allows, a time-out and a revocation. */
  async function move(now: Job | undefined, pick: number): Promise<[string, Call]> {
    const [verdict, outcome] = [VERDICTS[pick % 3]!, OUTCOMES[pick % 3]!];
    const by = (["settlement", "settlement", "settlement", "stranger"] as const)[pick % 4]!;
    if (!now) return [terms.client, { type: "fund", terms, signature: await signed("settlement", job) }];
    if (pick % 13 === 0) return [agent, { type: "settle", job }];
    if (pick % 17 === 0) return [wallets.admin.address, { type: "revokeKey", key }];
    if (now.state === "open")
      return pick % 7 ? [agent, { type: "claim", job }] : [terms.client, { type: "cancel", job }];
    if (now.state === "claimed") return [agent, { type: "submit", job, patch: A }];
    if (now.state === "submitted") {
      const signature = await signed(by, verdictDigest(terms, { job, patch: A, payee: agent, verdict, receipt: B }));
      return [agent, { type: "postVerdict", job, verdict, receipt: B, signature }];
    }
    if (pick % 5 < 2) return [loserOf(now), { type: "dispute", job }];
    if (pick % 5 < 4) {
      return [agent, { type: "freeze", job, signature: await signed(by, freezeDigest(terms, { job, receipt: B })) }];
    }
    const signature = await signed("reviewer", decisionDigest(terms, { job, receipt: B, outcome, reason: A }));
    return [agent, { type: "decide", job, outcome, reason: A, signature }];
  }

  function follow(life: Life, change: Change): Life {
    const event = change.type === "judged" ? { ...change, finding } : change;
    return transition(life, event as Happening) ?? life;
  }

  test("a life shows what the ledger does, ignores a replay, and settles exactly when the ledger would", async () => {
    const seen = new Set<string>();
    const turn = fc.tuple(fc.nat(10_000), fc.constantFrom(0, 0, 0, 0, 0, 1, 1, 999, 4000), fc.nat(2));
    const plays = fc.asyncProperty(fc.array(turn, { minLength: 6, maxLength: 14 }), async (turns) => {
      let [life, now, onLedger] = [newLife(terms), 0, undefined as Job | undefined];
      const history: Change[] = [];
      function attempt(caller: string, call: Call): Effect | undefined {
        const revoked = history.flatMap((change) => (change.type === "keyRevoked" ? [change.key] : []));
        // The key is rotated once the job is funded, so that a verdict can come from either.
        const settlementKey = onLedger ? wallets.stranger.address : key;
        const keys = { settlementKey, keyAdmin: wallets.admin.address, revoked };
        try {
          return applyCall({ now, caller, token: token.address, ...keys, job: onLedger, credit: 0n }, call);
        } catch (error) {
          if (error instanceof EscrowRefusal) return undefined;
          throw error;
        }
      }

      for (const [pick, pause, progress] of turns) {
        const effect = attempt(...(await move(onLedger, pick)));
        onLedger = effect?.job ?? onLedger;
        history.push(...(effect?.changes ?? []));
        life = (effect?.changes ?? []).reduce(follow, life);
        life = transition(life, [EVENTS.queued, EVENTS.running, EVENTS.signing][progress]!) ?? life;
        now += pause;

        expect({ ...life, id: job, terms }).toMatchObject(onLedger!);
        expect(life.stage !== null).toBe(life.state === "submitted");
        expect(life.keyRevoked).toBe(history.some(({ type }) => type === "keyRevoked"));
        expect(history.reduce(follow, life)).toBe(life);
        const { step, until } = nextStep({ ...life, terms }, now);
        expect(step === "settle").toBe(attempt(agent, { type: "settle", job }) !== undefined);
        expect(step === undefined && until === undefined).toBe(life.state === "settled");
        seen.add(life.state === "held" ? life.hold! : life.state === "settled" ? life.outcome! : life.state);
      }
    });
    await fc.assert(plays, { seed: 7, numRuns: 80 });
    const reached = "claimed dispute freeze inconclusive judged open pay refund submitted untrusted-key unwind";
    expect([...seen].sort().join(" ")).toBe(reached);
  });
});

describe("who sees what", () => {
  const as = (role: Caller["role"], address: string | null): Caller => ({ name: role, role, address, session: "" });
  const other = wallets.stranger.address;
  const CALLERS = [
    [as("operator", null), false],
    [as("client", terms.client), false],
    [as("reviewer", terms.reviewer), false],
    [as("agent", agent), true],
    [as("agent", other), false],
    // The client's wallet in another role, and a client on the invited list.
    [as("agent", terms.client), false],
    [as("client", other), true],
    [as("agent", null), false],
    [undefined, false],
  ] as const;
  const jobAfter = (story: string, isPublic = true) => ({ ...terms, ...lifeAfter(story), public: isPublic });

  test.each([
    ["", true, "operator client - - - - - - -"],
    ["lapsed", true, "operator client - - - - - - -"],
    ["funded", true, "operator client reviewer contender contender onlooker onlooker contender onlooker"],
    ["funded revoked", true, "operator client reviewer onlooker onlooker onlooker onlooker onlooker onlooker"],
    ["funded claimed", true, "operator client reviewer agent onlooker onlooker onlooker onlooker onlooker"],
    ["funded", false, "operator client reviewer contender - - - - -"],
    ["funded claimed", false, "operator client reviewer agent - - - - -"],
  ])("after '%s', public: %s", (story, isPublic, standings) => {
    const seen = CALLERS.map(([caller, invited]) => standingOf(jobAfter(story, isPublic), caller, invited) ?? "-");
    expect(seen.join(" ")).toBe(standings);
  });

  test.each([
    ["download", {}, "client agent contender"],
    ["readInvited", {}, "operator client"],
    ["readReceipt", {}, "operator agent"],
    ["readReceipt", { verdict: "FAIL", state: "held" }, "operator reviewer agent"],
    ["readReceipt", { verdict: "FAIL", finding }, "operator client reviewer agent contender onlooker"],
    ["downloadFix", {}, ""],
    ["downloadFix", { verdict: "FAIL", outcome: "refund" }, ""],
    ["downloadFix", { verdict: "INCONCLUSIVE", outcome: "unwind" }, ""],
    ["downloadFix", { verdict: "FAIL", outcome: "pay" }, "client"],
    ["downloadFix", { verdict: "PASS" }, "client"],
    ["readDecision", { verdict: "FAIL", outcome: "refund" }, "reviewer agent"],
    ["readDecision", { verdict: "PASS", outcome: "refund" }, "client reviewer agent"],
  ] as const)("%s with %j: %s", (what, change, who) => {
    const standings = ["operator", "client", "reviewer", "agent", "contender", "onlooker"] as const;
    expect(standings.filter((one) => MAY[what](one, { ...jobAfter(SUBMITTED), ...change })).join(" ")).toBe(who);
  });
});
