// The challenge pass in the real service. The tests share it, and the first needs it to have no other task.
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test } from "vitest";
import { NO_DIGEST } from "../../services/gate/actions/value-types.js";
import { challengeForGate } from "../../services/gate/tasks/challenge-for-gate.js";
import { advancePasses } from "../../services/jobs/challenge/advance-pass.js";
import { correctNext } from "../../services/jobs/challenge/correct.js";
import { AS_SERVICE } from "../../services/jobs/context-of.js";
import { takeLease } from "../../services/jobs/queue/leases.js";
import { readEntries } from "../../services/journal/read-entries.js";
import { up } from "../../services/store/migrations/014-beliefs.js";
import { confidenceOf, tagOf } from "../../services/verdict/beliefs/rules.js";
import { decisionDigest, decisionOf } from "../../verifier-js/format/decision.js";
import { refusalOf } from "../gate/world.js";
import { until } from "../queue/coordinator.js";
import { runHere } from "../remote/run-here.js";
import { ALL_TESTS } from "../support/slow.js";
import { openHost } from "../support/tasks.js";
import { type Behaviour, failing, HIDDEN } from "./behaviour.js";
import { endToEndTest } from "./end-to-end.js";
import { openScene, type Scene } from "./scene.js";

const scene = {} as Scene;
beforeAll(async () => void Object.assign(scene, await openScene()));
afterAll(() => scene.service?.stop());

const flaky: Behaviour = (_, nth) => nth % 2 === 0 && failing(HIDDEN);
const standing = async (task: string) =>
  (await scene.beliefs(task)).map(({ claim, tag, confidence }) => `${claim} ${tag} ${confidence.toFixed(2)}`).sort();
const SCREENED = ["test_stable fact 0.80", "tests_catch_bug fact 0.80", "tests_stable fact 0.80"];

endToEndTest(scene);

test("a pass takes live verdicts first and then the oldest beliefs, stops at its budget, and agreement adds confidence", async () => {
  const [old, newer, live] = [await scene.task(), await scene.task(), await scene.task()];
  const job = await scene.judged(live);
  await scene.judged(live, { tests: { [HIDDEN]: { doubted: true } } });
  expect(await standing(old)).toEqual(SCREENED);

  const started = await scene.operator.startPass({ body: { budget: 600 } });
  for (const left of [2, 1, 0]) {
    const held = await scene.hold();
    const attempt = scene.db.updateTable("challenge_attempts").where("challenge", "=", held.id);
    if (left === 0) await attempt.set({ started_at: new Date(Date.now() - 600_000) }).execute();
    await held.report();
  }
  const pass = await scene.ended(started);
  expect(pass.challenges.map(({ task, job }) => job ?? task)).toEqual([live, job, old]);
  expect(pass).toMatchObject({ confirmed: 3, contradicted: 0, leftOver: 1 });
  expect([await standing(old), await standing(newer)]).toEqual([
    SCREENED.map((one) => one.replace("80", "83")),
    SCREENED,
  ]);
  expect(await standing(live)).toContain("verdict_reproduces fact 0.83");
  expect(await scene.job(job)).toMatchObject({ state: "judged" });

  await scene.service.skip(8 * 86_400);
  await until(async () =>
    expect(await scene.db.selectFrom("jobs").where("state", "<>", "settled").select("id").execute()).toEqual([]),
  );
  const next = await scene.pass({}, ...Array(4));
  expect(next.challenges.map(({ task, job }) => job ?? task)[0]).toBe(newer);
});

test.runIf(ALL_TESTS)(
  "a flaky test freezes, holds or owns up to each verdict that rests on it, once, and ends the task's jobs",
  async () => {
    const { operator, owner, db, service } = scene;
    const task = await scene.task();
    const settled = await scene.judged(task, {}, { disputeWindow: 60 });
    await service.skip(61);
    await scene.reaches(settled, { outcome: "pay" });
    const disputed = await scene.judged(task);
    await owner.client.disputeJob({ job: disputed, body: { statement: "No." } });
    const failed = await scene.judged(task, failing(HIDDEN));

    // These are left to the test: one as its settlement is signed, and one as only its receipt is.
    const [signed, drafted] = [await signUpTo(task, "settlement"), await signUpTo(task, "receipt")];
    const running = await scene.submit(task);
    const reportRun = await scene.run();
    const open = await owner.client.openJob({ body: { task, bounty: "100" } });
    await owner.client.fundJob({ job: open.id, body: {} });

    const started = await operator.startPass({ body: { task } });
    const held = await scene.hold();
    const runs = await held.runs(flaky);
    expect(await refusalOf(held.send(runs, await service.party("worker")))).toBe("RULES_BROKEN");
    expect(await refusalOf(held.send([{ ...runs[0], tests: [{ ...runs[0]!.tests[0], id: "x" }] }]))).toBe(
      "REPORT_MISMATCH",
    );
    await Promise.all([held.send(runs), held.send(runs)]);
    const fates = async () => {
      const [challenge] = (await operator.getPass({ pass: started.id })).challenges;
      return Object.fromEntries(challenge!.corrections.map(({ job, outcome }) => [job, outcome]));
    };
    expect((await scene.ended(started)).challenges).toMatchObject([
      { reason: "TEST_FLAKY", beliefs: { contradicted: 1 } },
    ]);
    const known = { [settled]: "settled", [disputed]: "frozen", [failed]: "frozen" };
    await until(async () => expect(await fates()).toEqual({ ...known, [signed.job]: null }));

    await db.updateTable("jobs").set({ leased_until: null }).where("id", "=", signed.job).execute();
    await scene.reaches(signed.job, { state: "held", hold: "freeze", verdict: "PASS" });
    const settling = service.parts.gate.act({ type: "settlement.sign", parameters: drafted, context: AS_SERVICE });
    expect(await refusalOf(settling)).toBe("RULES_BROKEN verdict_rests_on_facts");
    await reportRun();
    await scene.reaches(running.id, { state: "held", verdict: "INCONCLUSIVE", reason: "BELIEF_NOT_FACT" });
    expect(await refusalOf(owner.client.openJob({ body: { task, bounty: "1" } }))).toBe("TASK_REFUTED");
    expect(await refusalOf(running.agent.client.claimJob({ job: open.id }))).toBe("TASK_REFUTED");

    // As after a crash just before each was marked as done.
    await until(async () => expect(await fates()).toEqual({ ...known, [signed.job]: "frozen" }));
    await db
      .updateTable("corrections")
      .set({ outcome: null, due_at: new Date(0) })
      .where("challenge", "=", held.id)
      .execute();
    await Promise.all([correctNext(service.parts), correctNext(service.parts)]);
    await until(async () => expect(await fates()).toEqual({ ...known, [signed.job]: "frozen" }));
    const digest = (await owner.client.getTask({ task })).digest!;
    expect((await operator.listErrata({ task: digest })).items).toHaveLength(4);
    const freezes = (await readEntries(db)).filter(({ action_type }) => action_type === "job.freeze");
    expect(freezes.filter(({ target_resource }) => target_resource === `job:${failed}`)).toHaveLength(1);

    const { beliefs } = await scene.reviewer.client.getHold({ job: failed });
    expect(beliefs[0]).toMatchObject({
      test: HIDDEN,
      tag: "noise",
      history: [{ source: "screening" }, { finding: "flaky" }],
    });
    expect(beliefs.flatMap(({ job }) => job ?? [])).toEqual([failed]);
    expect((await scene.beliefs(task, operator))[0]).toMatchObject({ test: null, tag: "noise" });
    expect(await scene.pass({ task })).toMatchObject({ challenges: [], leftOver: 0 });
    expect(new TextDecoder().decode(await operator.getMetrics())).toMatch(
      /fixbond_challenges_total{result="contradicted"} [1-9]/,
    );
  },
);

/** Takes a job from the service's drivers, and has the gate sign that far. */
async function signUpTo(task: string, last: "receipt" | "settlement") {
  const { gate } = scene.service.parts;
  const { id: job } = await scene.submit(task);
  const report = await scene.run();
  await scene.db
    .updateTable("jobs")
    .set({ leased_until: new Date(8e12) })
    .where("id", "=", job)
    .execute();
  await report();
  const parameters = await gate.act({
    type: "receipt.sign",
    parameters: { job, receipt: NO_DIGEST },
    context: AS_SERVICE,
  });
  if (last === "settlement") await gate.act({ type: "settlement.sign", parameters, context: AS_SERVICE });
  return parameters;
}

test.runIf(ALL_TESTS)("a verdict that does not reproduce freezes its own job, and leaves the task alone", async () => {
  const task = await scene.task();
  const [job, other] = [await scene.judged(task), await scene.judged(task)];
  const { challenges } = await scene.pass({ job }, undefined, (run) => run.tree === "candidate" && failing(HIDDEN));
  expect(challenges).toMatchObject([
    { job, reason: "VERDICT_NOT_REPRODUCED", corrections: [{ job, outcome: "frozen" }] },
    { job: null, result: "confirmed" },
  ]);
  expect([(await scene.job(job)).hold, (await scene.job(other)).hold]).toEqual(["freeze", null]);
  await scene.owner.client.openJob({ body: { task, bounty: "1" } });

  const { terms, receipt } = await scene.job(job);
  const decision = { job, receipt: receipt!, outcome: "pay", reasonText: "It is right.", signature: "" } as const;
  const signature = await scene.reviewer.signer.signDigest(decisionDigest(terms, decisionOf(decision)));
  await scene.reviewer.client.postDecision({ job, body: { ...decision, signature } });
  expect((await scene.beliefs(task)).filter((belief) => belief.job === job)).toMatchObject([
    { claim: "verdict_reproduces", tag: "noise" },
    { claim: "decision_right", tag: "hypothesis", source: "reviewer" },
  ]);
});

test.runIf(ALL_TESTS)(
  "a refuted task with no verdict gets an erratum of its own, and keeps no test's name once erased",
  async () => {
    const task = await scene.task();
    const [challenge] = (await scene.pass({ task }, flaky)).challenges;
    const { items } = await scene.operator.listErrata({ task: challenge!.digest });
    expect(items).toMatchObject([
      { id: challenge!.corrections[0]!.erratum, erratum: { reason: "TEST_FLAKY", receipt: null } },
    ]);
    await scene.owner.client.eraseTask({ task });
    expect((await scene.beliefs(task))[0]).toMatchObject({ test: null, tag: "noise" });
    expect(await refusalOf(scene.pass({ task }))).toBe("TASK_ERASED");
  },
);

test("a fault, a time-out, a lost environment, a lost worker and an erasure change no belief", async () => {
  const task = await scene.task();
  type Held = Awaited<ReturnType<Scene["hold"]>>;
  const troubles: Record<string, (held: Held) => Promise<unknown>> = {
    SANDBOX_FAULT: (held) => held.report(() => ({ ending: "sandbox_fault" })),
    RUNS_UNTELLING: (held) => held.report(() => ({ ending: "time_limit", tests: { [HIDDEN]: null, "r.py::a": null } })),
    async ENVIRONMENT_UNAVAILABLE({ material: { sealed, patch }, send }) {
      const seal = { ...sealed.seal, environment: { python: "3.99.0", packages: [] } };
      return send((await challengeForGate({ ...sealed, seal }, "screening", patch, await openHost())).runs);
    },
    async ABANDONED({ id, lease }) {
      await scene.db.updateTable("work").set({ attempts: 10 }).where("id", "=", id).execute();
      await scene.worker.client.giveUpLease({ body: { ...lease, reason: "failed" } });
    },
    TASK_ERASED: (held) => scene.owner.client.eraseTask({ task }).then(() => held.report(flaky)),
  };
  for (const [reason, trouble] of Object.entries(troubles)) {
    const started = await scene.operator.startPass({ body: { task } });
    await trouble(await scene.hold());
    expect((await scene.ended(started)).challenges).toMatchObject([{ result: "unsure", reason, corrections: [] }]);
  }
  expect(await standing(task)).toEqual(SCREENED);
  const env = { FIXBOND_SERVER: scene.service.url, FIXBOND_TOKEN: scene.service.operatorToken };
  const shown = await runHere(["challenge", "--show", "--json"], env);
  expect([shown.status, JSON.parse(shown.stdout)]).toMatchObject([2, { unsure: 1 }]);
});

test.runIf(ALL_TESTS)("a challenge waits behind paying work, and gives its worker up to it", async () => {
  const { db, worker, service } = scene;
  const started = await scene.operator.startPass({ body: { task: await scene.task() } });
  const { id } = await until(() => db.selectFrom("work").select("id").executeTakeFirstOrThrow());
  await scene.upload();
  expect(await takeLease(db, worker.name, { kind: "challenge", id }, { leaseSeconds: 60 })).toBeUndefined();
  await scene.screen();

  const { lease } = await scene.hold();
  await scene.upload();
  await until(async () => {
    await advancePasses(service.parts, { leaseSeconds: 0 });
    expect(await worker.client.sendHeartbeat({ body: lease })).toEqual({ wanted: false });
  });
  await scene.screen();
  const again = await scene.hold();
  await again.report();
  expect([again.material.attempt, (await scene.ended(started)).confirmed]).toEqual([2, 1]);
});

test.runIf(ALL_TESTS)("a replay goes only to a sandbox that the job's terms accept", async () => {
  const { db, service, worker } = scene;
  const strong = await service.party("worker");
  await strong.client.greetService({ body: { sandbox: "container" } });
  const { id: job } = await scene.submit(await scene.task(), { isolation: "container" });
  await (
    await scene.run({}, strong, "container")
  )();
  await scene.reaches(job, { state: "judged" });
  const started = await scene.operator.startPass({ body: { job } });
  await (await scene.hold()).report();

  const open = db.selectFrom("challenges").innerJoin("work", "work.id", "challenges.id").where("job", "=", job);
  const { id, task } = await until(() => open.select(["work.id", "task"]).executeTakeFirstOrThrow());
  expect(await takeLease(db, worker.name, { kind: "challenge", id }, { leaseSeconds: 60 })).toBeUndefined();
  const [parameters, context] = [
    { challenge: id, task, sandbox: "bubblewrap" },
    { actor: worker.name, role: "worker" },
  ] as const;
  const granting = service.parts.gate.act({ type: "challenge.run", parameters, context });
  expect(await refusalOf(granting)).toBe("RULES_BROKEN sandbox_meets_terms");
  await db
    .updateTable("workers")
    .set({ present_until: new Date(0) })
    .where("account", "=", strong.name)
    .execute();
  expect((await scene.ended(started)).challenges[1]).toMatchObject({ result: "unsure", reason: "NO_WORKER" });
});

test("the migration gives what was on record the beliefs that it would have had", async () => {
  const firsts = (db: Scene["db"]) =>
    db
      .selectFrom("beliefs")
      .innerJoin("belief_observations", "belief", "beliefs.id")
      .select(["task", "claim", "subject", "source", "stance", "tag", "confidence"])
      .where((row) => row("source", "<>", "challenge").and("claim", "<>", "test_stable"))
      .orderBy(sql`task, claim, subject`)
      .execute();
  const live = (await firsts(scene.db)).map((one) => ({ ...one, tag: tagOf([one]), confidence: confidenceOf([one]) }));
  const tx = await scene.db.startTransaction().execute();
  try {
    await sql`create schema again; set local search_path = again, public`.execute(tx);
    await up(tx as never);
    expect(await firsts(tx)).toEqual(live);
  } finally {
    await tx.rollback().execute();
  }
  expect(new Set(live.map(({ claim }) => claim))).toContain("verdict_reproduces");
});
