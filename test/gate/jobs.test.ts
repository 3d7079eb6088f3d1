import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import type { Context } from "../../services/gate/actions/actions.js";
import { freezeJob, settleJob } from "../../services/gate/steps/end-job.js";
import { issueReceipt, postVerdict, uploadPatch } from "../../services/gate/steps/judge-job.js";
import { postDecision } from "../../services/gate/steps/review-job.js";
import { startRun, submitEvidence } from "../../services/gate/steps/run-job.js";
import { showFix } from "../../services/gate/steps/show-fix.js";
import { readPage } from "../../services/journal/read-entries.js";
import type { EvmSigner } from "../../services/signing/signers/signer.js";
import { decisionDigest, decisionOf } from "../../verifier-js/format/decision.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { wallets } from "../support/chain.js";
import { MARKER, RIGHT, WRONG } from "./small-task.js";
import { AS, openWorld, refusalOf, runOnce, type TestJob, type World } from "./world.js";

describe.each(["chain", "shadow"] as const)("on the %s ledger", (kind) => {
  let world: World;
  beforeAll(async () => void (world = await openWorld(kind)));
  afterEach(() => world.reset());
  afterAll(() => world.close());

  const creditOf = async (address: string) => (await world.escrow.balances(address)).credit;
  const sentByWallet = async () =>
    Number((await world.chain?.rpc("eth_getTransactionCount", [world.wallet, "latest"])) ?? 0);
  const allowed = async (job: TestJob) => (await job.story()).filter((line) => line.startsWith("allow"));
  const WHOLE = [
    ...["patch.submit", "candidate.run", "evidence.submit"],
    ...["receipt.sign", "settlement.sign", "verdict.post", "payout.send"],
  ].map((type) => `allow ${type}`);

  test("a right patch is paid after the window, and not a second before", async () => {
    const job = await world.job();
    const { id, text } = await job.judge();
    expect(verifyReceipt(text, { root: world.root })).toMatchObject({ valid: true, id, verdict: "PASS" });
    expect(await job.read()).toMatchObject({ state: "judged", verdict: "PASS", receipt: id });

    await world.skip(job.terms.disputeWindow - 1);
    expect(await refusalOf(settleJob(world.gate, AS.service, job.id))).toBe("RULES_BROKEN window_has_closed");
    await world.skip(1);
    await settleJob(world.gate, AS.service, job.id);
    expect(await creditOf(job.agent.address)).toBe("107000000");
    expect(await job.story()).toEqual([...WHOLE.slice(0, -1), "deny payout.send", "allow payout.send"]);
    const journal = JSON.stringify(await readPage(world.db));
    for (const secret of [MARKER, "VALUE", JSON.parse(text).settlement.signature])
      expect(journal).not.toContain(secret);
  });

  test("a wrong patch is refunded, and the payout cannot be turned to the agent", async () => {
    const job = await world.job();
    expect((await job.judge(WRONG)).message.verdict).toBe("FAIL");
    await world.skip(job.terms.disputeWindow);
    const parameters = { job: job.id, outcome: "pay", recipient: job.agent.address, amount: "100000000" } as const;
    expect(await refusalOf(world.gate.act({ type: "payout.send", parameters, context: AS.operator }))).toBe(
      "RULES_BROKEN outcome_follows_verdict recipient_is_winner",
    );
    const expiry = world.gate.act({ type: "job.expire", parameters: { job: job.id }, context: AS.operator });
    expect(await refusalOf(expiry)).toBe("RULES_BROKEN never_a_payout");
    await settleJob(world.gate, AS.operator, job.id);
    expect(await job.read()).toMatchObject({ state: "settled", outcome: "refund" });
  });

  test("a disputed FAIL that is frozen unwinds, and a freeze needs no second check", async () => {
    const job = await world.job();
    await job.judge(WRONG);
    await world.send(job.agent, { type: "dispute", job: job.id });
    world.hooks.secondCheck = () => Promise.reject(new Error("down"));
    await freezeJob(world.gate, AS.operator, job.id);
    expect(await job.read()).toMatchObject({ state: "held", hold: "freeze" });
    expect(await freezeJob(world.gate, AS.operator, job.id)).toBeUndefined();
    expect(await refusalOf(settleJob(world.gate, AS.service, job.id))).toBe("RULES_BROKEN deadline_has_passed");
    await world.skip(job.terms.reviewWindow);
    await settleJob(world.gate, AS.service, job.id);
    expect(await job.read()).toMatchObject({ state: "settled", outcome: "unwind" });
  });

  test("a reviewer's decision is relayed once, and paying gives the client the fix", async () => {
    const job = await world.job();
    const { id: receipt } = await job.judge(WRONG);
    const unsigned = { job: job.id, receipt, outcome: "pay", reasonText: "The hidden test is wrong." } as const;
    const post = async (by: EvmSigner, context: Context = AS.reviewer) => {
      const signature = await by.signDigest(decisionDigest(job.terms, decisionOf(unsigned)));
      return postDecision(world.gate, context, { ...unsigned, signature });
    };
    expect(await refusalOf(post(wallets.reviewer))).toBe("RULES_BROKEN job_is_held");
    await world.send(job.agent, { type: "dispute", job: job.id });
    const sent = await sentByWallet();
    expect(await refusalOf(showFix(world.gate, AS.client, job.id))).toBe("RULES_BROKEN passed_or_paid");
    expect(await refusalOf(post(wallets.reviewer, AS.stranger))).toBe("RULES_BROKEN from_its_reviewer");
    expect(await refusalOf(post(wallets.stranger))).toBe("NOT_SIGNED_BY_REVIEWER");

    expect(await post(wallets.reviewer)).toEqual(await post(wallets.reviewer));
    expect(await job.read()).toMatchObject({ state: "settled", outcome: "pay" });
    expect(await sentByWallet()).toBe(kind === "chain" ? sent + 1 : 0);
    expect((await showFix(world.gate, AS.client, job.id)).patch).toEqual(WRONG);
  });

  test("a dispute or a payout by someone else between decision and execution voids the certificate", async () => {
    const job = await world.job();
    await job.judge();
    let readings = 0;
    // The readings are the caller's, the decision's and the executor's.
    world.hooks.beforeReading = async () =>
      ++readings === 3 && world.send(wallets.client, { type: "dispute", job: job.id });
    expect(await refusalOf(freezeJob(world.gate, AS.operator, job.id))).toBe("CERTIFICATE_SNAPSHOT_CHANGED");
    expect(await job.read()).toMatchObject({ hold: "dispute" });

    const other = await world.job();
    await other.judge();
    await world.skip(other.terms.disputeWindow);
    const sent = await sentByWallet();
    readings = 0;
    world.hooks.beforeReading = async () =>
      ++readings === 3 && world.send(wallets.stranger, { type: "settle", job: other.id });
    expect(await refusalOf(settleJob(world.gate, AS.service, other.id))).toBe("CERTIFICATE_SNAPSHOT_CHANGED");
    const [allow, voided] = (await other.entries()).slice(-2);
    expect(voided).toMatchObject({ decision: "void", parameters: { entry: allow!.index } });
    expect(await sentByWallet()).toBe(sent);
  });

  test("gates that all do everything at once issue one receipt and pay once", async () => {
    const job = await world.job();
    await job.commit(RIGHT);
    const gates = [world.gate, world.gate, await world.anotherGate()];
    const sent = await sentByWallet();
    await Promise.all(gates.map((gate) => uploadPatch(gate, job.asAgent, job.id, RIGHT)));
    await job.work();
    const receipts = await Promise.all(gates.map((gate) => issueReceipt(gate, AS.service, job.id)));
    expect(new Set(receipts.map(({ text }) => text)).size).toBe(1);
    await Promise.all(gates.map((gate) => postVerdict(gate, AS.service, receipts[0]!.message)));
    await world.skip(job.terms.disputeWindow);
    await Promise.all(gates.map((gate) => settleJob(gate, AS.service, job.id)));

    expect(await creditOf(job.agent.address)).toBe("107000000");
    expect(await allowed(job)).toEqual(WHOLE);
    expect(await sentByWallet()).toBe(kind === "chain" ? sent + 2 : 0);
  });

  test("a crash before any write, and a retry, neither repeats nor loses an effect", async () => {
    const job = await world.job();
    await job.commit(RIGHT);
    const { db, gate } = world;
    const sent = await sentByWallet();
    const progress = async () =>
      JSON.stringify([
        await db
          .selectFrom("gate_certificates")
          .select("state")
          .where("request", "is not", null)
          .orderBy("id")
          .execute(),
        await db.selectFrom("gate_runs").select("job").where("fault", "is not", null).execute(),
        await db.selectFrom("gate_receipts").select("released").where("job", "=", job.id).execute(),
        await db.selectFrom("chain_outbox").select("finished").orderBy("nonce").execute(),
      ]);

    let crashes = 0;
    /** Lets each try make one more write than the last, and starts from none whenever a try has left something behind. */
    async function despiteCrashes<T>(step: () => Promise<T>): Promise<T> {
      for (let budget = 0; ; crashes++) {
        const before = await progress();
        let left = budget;
        // Once it has struck, every query fails, so not even an error can be recorded.
        world.hooks.beforeQuery = (query) => {
          if (left < 0 || (/^(Insert|Update)/.test(query) && --left < 0)) throw new Error("crashed");
        };
        try {
          return await step();
        } catch (error) {
          if (left >= 0) throw error;
        }
        budget = (await progress()) === before ? budget + 1 : 0;
      }
    }

    await despiteCrashes(() => uploadPatch(gate, job.asAgent, job.id, RIGHT));
    const { run, sealed, patch } = (await despiteCrashes(() => startRun(gate, AS.worker, job.id)))!;
    const report = await runOnce(sealed, patch);
    await despiteCrashes(() => submitEvidence(gate, AS.worker, { job: job.id, run }, report));
    const receipt = await despiteCrashes(() => issueReceipt(gate, AS.service, job.id));
    await despiteCrashes(() => postVerdict(gate, AS.service, receipt.message));
    await world.skip(job.terms.disputeWindow);
    await despiteCrashes(() => settleJob(gate, AS.service, job.id));
    world.reset();

    expect(crashes).toBeGreaterThan(30);
    expect(verifyReceipt(receipt.text, { root: world.root })).toMatchObject({ valid: true, verdict: "PASS" });
    expect((await issueReceipt(gate, AS.service, job.id)).text).toBe(receipt.text);
    expect(await creditOf(job.agent.address)).toBe("107000000");
    expect(await job.story()).toEqual(WHOLE);
    expect(await sentByWallet()).toBe(kind === "chain" ? sent + 2 : 0);
  });

  // Last, as it ends the settlement key.
  test("a verdict by a key that is then revoked pays nobody, and times out twice", async () => {
    const job = await world.job();
    await job.judge();
    await world.send(wallets.admin, { type: "revokeKey", key: world.settlementKey });
    await world.skip(job.terms.disputeWindow);
    await settleJob(world.gate, AS.service, job.id);
    expect(await job.read()).toMatchObject({ state: "held", hold: "untrusted-key" });
    expect(await refusalOf(freezeJob(world.gate, AS.service, job.id))).toBe("RULES_BROKEN judged_or_disputed");
    await world.skip(job.terms.reviewWindow);
    await settleJob(world.gate, AS.service, job.id);
    expect(await job.read()).toMatchObject({ state: "settled", outcome: "unwind" });
  });
});
