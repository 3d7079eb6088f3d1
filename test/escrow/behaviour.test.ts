import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Call } from "../../services/escrow/calls.js";
import type { Escrow, Sent } from "../../services/escrow/escrow.js";
import { invitations } from "../../services/escrow/invitations.js";
import { BURN, ZERO_ADDRESS } from "../../services/escrow/job.js";
import { sha256Hex } from "../../verifier-js/crypto/sha256-hex.js";
import type { Terms } from "../../verifier-js/format/terms.js";
import { testWallet, wallets } from "../support/chain.js";
import { type BackEnd, BACK_ENDS } from "./back-ends.js";
import { codeOf, eventsAfter, PATCH, PlayedJob, RECEIPT } from "./played-job.js";

const { client, agent, reviewer, stranger, admin } = wallets;
const NAMES = { [client.address]: "client", [agent.address]: "agent", [BURN]: "burn" };

/** Whole tokens, by who was credited. The bounty is 100, the deposit 7 and the bond 20. */
function credits({ events }: Sent): Record<string, number> {
  const totals: Record<string, number> = {};
  for (const event of events.filter((event) => event.type === "credited")) {
    const name = NAMES[event.account] ?? event.account;
    totals[name] = (totals[name] ?? 0) + Number(event.amount) / 1e6;
  }
  return totals;
}

describe.each(Object.entries(BACK_ENDS))("%s", (_, open) => {
  let backEnd: BackEnd;
  let escrow: Escrow;
  let key = wallets.settlement;
  beforeAll(async () => ({ escrow } = backEnd = await open()));
  afterAll(() => backEnd.stop());

  const newJob = (changes?: Partial<Terms>): PlayedJob => new PlayedJob(escrow, changes, key);
  const toDeadline = async (job: PlayedJob, offset = 0): Promise<void> =>
    backEnd.setTime((await job.read()).deadline! + offset);
  const expire = (job: PlayedJob): Promise<Sent> => toDeadline(job).then(job.settle);
  async function rotate(): Promise<void> {
    key = testWallet(`after ${key.address}`);
    await escrow.send(admin, { type: "rotateKey", key: key.address }, key.address);
  }

  test("a PASS is paid when its window ends, and not a second sooner", async () => {
    const job = newJob();
    expect(await escrow.job(job.id)).toBeUndefined();
    const before = await escrow.balances(agent.address);
    await job.reach("PASS");
    const now = await escrow.now();
    expect(await job.read()).toEqual({
      id: job.id,
      terms: job.terms,
      key: key.address,
      keyRevoked: false,
      state: "judged",
      deadline: now + 4000,
      agent: agent.address,
      patch: PATCH,
      verdict: "PASS",
      receipt: RECEIPT,
      hold: null,
      disputed: false,
      outcome: null,
      now,
    });

    await toDeadline(job, -1);
    await expect(job.settle()).rejects.toThrow("The job's window is open until 2030-03-17T18:53:20Z.");
    await toDeadline(job);
    expect(await codeOf(job.dispute(client))).toBe("TOO_LATE");
    expect(await codeOf(job.freeze())).toBe("TOO_LATE");
    expect(credits(await job.settle())).toEqual({ agent: 107 });
    await expect(job.settle()).rejects.toThrow("The job is settled, which does not allow this.");
    expect(await job.read()).toMatchObject({ state: "settled", outcome: "pay", deadline: null, patch: PATCH });

    expect((await escrow.balances(agent.address)).credit).toBe("107000000");
    const withdrawal = { type: "withdraw", account: agent.address } as const;
    expect((await job.send(stranger, withdrawal)).events).toMatchObject([{ type: "withdrawn", amount: "107000000" }]);
    expect(await codeOf(job.send(agent, withdrawal))).toBe("NOTHING_TO_WITHDRAW");
    const tokens = before.tokens && `${BigInt(before.tokens) + 100_000_000n}`;
    expect(await escrow.balances(agent.address)).toMatchObject({ credit: "0", tokens });
  });

  test.each([
    ["open", "unwind", { client: 100 }],
    ["claimed", "refund", { client: 100, burn: 7 }],
    ["submitted", "unwind", { client: 100, agent: 7 }],
    ["FAIL", "refund", { client: 100, burn: 7 }],
    ["INCONCLUSIVE", "unwind", { client: 100, agent: 7 }],
  ] as const)("left alone at %s, a job ends in %s", async (goal, outcome, expected) => {
    const job = await newJob().reach(goal);
    expect(await codeOf(job.settle())).toBe("TOO_EARLY");
    expect(credits(await expire(job))).toEqual(expected);
    expect((await job.read()).outcome).toBe(outcome);
  });

  test.each([
    ["PASS", "pay", { agent: 107, burn: 20 }],
    ["PASS", "refund", { client: 120, burn: 7 }],
    ["PASS", "silence", { agent: 107, client: 20 }],
    ["FAIL", "refund", { client: 100, burn: 27 }],
    ["FAIL", "unwind", { client: 100, agent: 27 }],
    ["FAIL", "silence", { client: 100, burn: 7, agent: 20 }],
  ] as const)("a disputed %s, and the reviewer's %s", async (verdict, answer, expected) => {
    const job = await newJob().reach(verdict);
    const [loser, winner] = verdict === "PASS" ? [client, agent] : [agent, client];
    await expect(job.dispute(winner)).rejects.toThrow(`Only ${loser.address} may do this.`);
    await job.dispute(loser);
    expect(await job.read()).toMatchObject({ state: "held", hold: "dispute", disputed: true });
    expect(await codeOf(job.dispute(loser))).toBe("WRONG_STATE");
    expect(await codeOf(job.decide("pay", agent))).toBe("NOT_SIGNED_BY_REVIEWER");
    expect(credits(await (answer === "silence" ? expire(job) : job.decide(answer)))).toEqual(expected);
  });

  test("unreviewed, a frozen PASS stands, and a frozen FAIL unwinds even if it was disputed first", async () => {
    const passed = await newJob().reach("PASS");
    expect(await codeOf(passed.freeze(client))).toBe("NOT_SIGNED_BY_SERVICE");
    await passed.freeze();
    expect(credits(await expire(passed))).toEqual({ agent: 107 });

    const failed = await newJob().reach("FAIL");
    await failed.dispute(agent);
    const { deadline } = await failed.read();
    await toDeadline(failed, -1);
    await failed.freeze();
    expect(await failed.read()).toMatchObject({ hold: "freeze", deadline });
    await toDeadline(failed);
    expect(await codeOf(failed.decide("pay"))).toBe("TOO_LATE");
    expect(credits(await failed.settle())).toEqual({ client: 100, agent: 27 });
  });

  test("only the client cancels, only while open, and the terms then serve no more", async () => {
    const job = await newJob().reach("open");
    expect(await codeOf(job.cancel(agent))).toBe("WRONG_CALLER");
    expect(credits(await job.cancel())).toEqual({ client: 100 });
    expect(await codeOf(job.fund())).toBe("WRONG_STATE");
    expect(await codeOf((await newJob().reach("claimed")).cancel())).toBe("WRONG_STATE");
  });

  test.each([
    ["TOO_LATE", { fundBy: 1_000_000_000 }],
    ["WRONG_CALLER", { client: stranger.address }],
    ["WRONG_TOKEN", { token: stranger.address }],
    ["ZERO_ADDRESS", { reviewer: ZERO_ADDRESS }],
    ["REVIEWER_IS_PARTY", { reviewer: client.address }],
    ["ZERO_BOUNTY", { bounty: "0" }],
    ["BOND_ABOVE_BOUNTY", { bond: "100000001" }],
    ["CALL_MALFORMED", { disputeWindow: 0 }],
    ["CALL_MALFORMED", { reviewWindow: 90 * 86_400 + 1 }],
    ["WRONG_LEDGER", { chainId: 1 }],
    ["WRONG_LEDGER", { contract: stranger.address }],
  ])("%s for terms with %j", async (code, changes) => {
    expect(await codeOf(newJob(changes).fund())).toBe(code);
  });

  test("a signature serves only for what the service signed, in one spelling", async () => {
    const job = newJob();
    const call = await job.funding();
    const order = 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n;
    const highS = (order - BigInt(`0x${call.signature.slice(64, 128)}`)).toString(16);
    const twin = call.signature.slice(0, 64) + highS + (call.signature.endsWith("1b") ? "1c" : "1b");
    for (const forged of [
      await job.funding(client),
      { ...call, terms: { ...call.terms, deposit: "1" } },
      { ...call, signature: twin },
      { ...call, signature: "0".repeat(130) },
    ]) {
      expect(await codeOf(job.send(client, forged))).toBe("NOT_SIGNED_BY_SERVICE");
    }
    await job.reach("submitted");
    const other = sha256Hex("other");
    for (const changes of [
      { job: other },
      { patch: other },
      { payee: stranger.address },
      { verdict: "FAIL" as const },
    ]) {
      expect(await codeOf(job.judge("PASS", key, changes))).toBe("NOT_SIGNED_BY_SERVICE");
    }
  });

  test("claims and submissions come from the right party", async () => {
    const invited = invitations([agent, admin, client, reviewer, testWallet("fifth")].map(({ address }) => address));
    const job = newJob({ invited: invited.root });
    expect(await codeOf(job.claim())).toBe("JOB_NOT_FOUND");
    expect(await codeOf(job.settle())).toBe("JOB_NOT_FOUND");
    await job.fund();
    expect(await codeOf(job.claim(client, invited.proof(client.address)))).toBe("AGENT_IS_CLIENT");
    expect(await codeOf(job.claim(reviewer, invited.proof(reviewer.address)))).toBe("REVIEWER_IS_PARTY");
    expect(await codeOf(job.claim(stranger, invited.proof(agent.address)))).toBe("NOT_INVITED");
    expect(await codeOf(job.claim(agent))).toBe("NOT_INVITED");
    await job.claim(agent, invited.proof(agent.address));
    expect(await codeOf(job.submit(stranger))).toBe("WRONG_CALLER");
    expect(await codeOf(job.submit(agent, "0".repeat(64)))).toBe("EMPTY_PATCH");
    await toDeadline(job);
    expect(await codeOf(job.submit())).toBe("TOO_LATE");
  });

  test("of two claims at once, one wins", async () => {
    const job = await newJob({ deposit: "0" }).reach("open");
    const codes = await Promise.all([codeOf(job.claim(agent)), codeOf(job.claim(stranger))]);
    expect(codes.toSorted()).toEqual(["WRONG_STATE", "no failure"]);
    expect((await job.read()).agent).toBe(codes[0] === "no failure" ? agent.address : stranger.address);
  });

  test("an idempotency key gives one effect, belongs to one caller, and is not used up by a refusal", async () => {
    const job = newJob();
    const claim = { type: "claim", job: job.id } as const;
    expect(await codeOf(escrow.send(agent, claim, "one"))).toBe("JOB_NOT_FOUND");
    const call = await job.funding();
    const [first, second] = await Promise.all([escrow.send(client, call, "one"), escrow.send(client, call, "one")]);
    expect(second).toEqual(first);
    const claimed = await escrow.send(agent, claim, "one");
    expect(await escrow.send(agent, { ...claim, job: job.terms, proof: [] }, "one")).toEqual(claimed);
    expect(await escrow.send(client, call, "one")).toEqual(first);
    expect(await codeOf(escrow.send(client, await newJob().funding(), "one"))).toBe("KEY_REUSED");
  });

  test("a cursor gives each later event once", async () => {
    const { cursor, events: earlier } = await eventsAfter(escrow);
    expect(earlier[0]).toMatchObject({ type: "keyRotated", key: wallets.settlement.address });
    const job = newJob();
    const sent = [await job.fund(), await job.cancel()].flatMap(({ events }) => events);
    const later = await eventsAfter(escrow, cursor);
    expect(later.events.map(({ type }) => type)).toEqual(["funded", "cancelled", "settled", "credited"]);
    expect(later.events).toEqual(sent);
    expect(new Set([...earlier, ...sent].map(({ id }) => id)).size).toBe(earlier.length + 4);
    expect(await escrow.events(later.cursor)).toEqual({ events: [], cursor: later.cursor, more: false });
    expect(await codeOf(escrow.events("1; drop table"))).toBe("CURSOR_INVALID");
  });

  test("malformed input is refused by name", async () => {
    const { id } = newJob();
    await expect(escrow.send(agent, { type: "submit", job: id, patch: "0x12" }, "k")).rejects.toThrow("patch must be");
    for (const refused of [
      () => escrow.send(agent, { type: "constructor" } as unknown as Call, "k"),
      () => escrow.send(agent, { type: "settle", job: id }, ""),
      () => escrow.send(agent, { type: "settle", job: id }, "a\0b"),
      () => escrow.job("12"),
      () => escrow.balances("' or 1=1"),
    ]) {
      expect(await codeOf(refused())).toBe("CALL_MALFORMED");
    }
  });

  test("after a rotation, the old key speaks for its own jobs, and the new key's word there needs the reviewer", async () => {
    const [first, second, unfunded] = [await newJob().reach("submitted"), await newJob().reach("submitted"), newJob()];
    expect(await codeOf(first.send(client, { type: "rotateKey", key: client.address }))).toBe("NOT_KEY_ADMIN");
    await rotate();
    expect(await escrow.keys()).toEqual({ settlementKey: key.address, keyAdmin: admin.address });
    expect(await codeOf(unfunded.fund())).toBe("NOT_SIGNED_BY_SERVICE");
    await first.judge("PASS");
    await second.judge("PASS", key);
    expect((await second.read()).hold).toBe("untrusted-key");
    expect(credits(await expire(first))).toEqual({ agent: 107 });
    expect(credits(await expire(second))).toEqual({ client: 100, agent: 7 });
  });

  test("a revoked key signs nothing, and its verdicts go to the reviewer", async () => {
    const [open, judged] = [await newJob().reach("open"), await newJob().reach("PASS")];
    const submitted = await newJob().reach("submitted");
    await open.send(admin, { type: "revokeKey", key: key.address });
    expect([await escrow.isRevoked(key.address), await escrow.isRevoked(admin.address)]).toEqual([true, false]);
    await expect(submitted.judge("PASS")).rejects.toThrow(`The settlement key ${key.address} has been revoked.`);
    expect(await codeOf(open.claim())).toBe("KEY_REVOKED");
    expect(await codeOf(open.send(admin, { type: "rotateKey", key: key.address }))).toBe("KEY_REVOKED");
    await rotate();
    expect(credits(await expire(judged))).toEqual({});
    expect(await judged.read()).toMatchObject({ state: "held", hold: "untrusted-key", keyRevoked: true });
    expect(credits(await expire(judged))).toEqual({ client: 100, agent: 7 });
  });
});
