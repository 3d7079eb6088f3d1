import { CompiledQuery, type RootOperationNode, sql } from "kysely";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { ACTION_TYPES, ACTIONS } from "../../services/gate/actions/actions.js";
import { findReceipt } from "../../services/gate/records/receipts.js";
import { findUploadedTask, listUploadedTasks, unscreenedUploads } from "../../services/gate/records/uploaded-tasks.js";
import { freezeJob, settleJob } from "../../services/gate/steps/end-job.js";
import { issueReceipt, postVerdict, uploadPatch } from "../../services/gate/steps/judge-job.js";
import { checkClaim, signTerms } from "../../services/gate/steps/open-job.js";
import { approveTask, eraseTask, showScreening, showTask } from "../../services/gate/steps/own-task.js";
import { showHold } from "../../services/gate/steps/review-job.js";
import { abandonRuns, startRun, submitEvidence } from "../../services/gate/steps/run-job.js";
import { abandonScreening, sealTask, startScreening, uploadTask } from "../../services/gate/steps/screen-upload.js";
import { showFix } from "../../services/gate/steps/show-fix.js";
import { createTask } from "../../services/gate/steps/work-here.js";
import type { RunReport } from "../../services/gate/tasks/interfaces.js";
import { fairnessOf } from "../../services/verdict/screening/fairness.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import type { Task } from "../../services/verdict/task/task.js";
import { checkStatement } from "../../verifier-js/checks/statement.js";
import { jobId } from "../../verifier-js/format/terms.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { BARE, edited } from "../policy/shipped.js";
import { wallets } from "../support/chain.js";
import { withFiles } from "../support/tasks.js";
import { MARKER, RIGHT, WRONG } from "./small-task.js";
import { storedText } from "./stored-text.js";
import { AS, openWorld, refusalOf, runOnce, screenOnce, type TestJob, type World } from "./world.js";

const POLICY = {
  ...BARE,
  "task.screen.yaml": edited("task.screen", ({ rules }) => (rules!.attempts_quota = "screeningAttempts < 2")),
  "candidate.run.yaml": edited("candidate.run", ({ rules }) => {
    Object.assign(rules!, { attempts_quota: "runAttempts < 4", hourly_quota: "agentRunsLastHour < 5" });
  }),
};
const OTHER_WORKER = { actor: "other", role: "worker" } as const;
const OTHER_CLIENT = { actor: "stranger", role: "client" } as const;
const FAULT = { ending: "sandbox_fault", milliseconds: 1, tests: [] } as const;

let world: World;
let gate: World["gate"];
let files: Task;
let passing: RunReport;
beforeAll(async () => {
  world = await openWorld("shadow", { policy: { read: async () => POLICY } });
  [gate, files] = [world.gate, loadTask(world.taskFolder)];
  passing = await runOnce(await world.tasks.open(world.task), RIGHT);
});
afterEach(() => world.reset());
afterAll(() => world.close());

const start = (job: TestJob) => startRun(gate, AS.worker, job.id);
const report = (
  job: TestJob,
  run: number,
  given: unknown = passing,
  context: typeof OTHER_WORKER | typeof AS.worker = AS.worker,
) => submitEvidence(gate, context, { job: job.id, run }, given as RunReport);

async function submitted(...given: Parameters<World["job"]>): Promise<TestJob> {
  const job = await world.job(...given);
  await job.submit();
  return job;
}

/** Issues and posts the receipt, and returns what it says. */
async function conclude(job: TestJob) {
  const { text, message } = await issueReceipt(gate, AS.service, job.id);
  expect(verifyReceipt(text, { root: world.root }).valid).toBe(true);
  await postVerdict(gate, AS.service, message);
  return checkStatement((await findReceipt(world.db, job.id))!.payload).predicate;
}

test("a worker may ask for its work and report on it, and for nothing else", () => {
  const allowed = ACTION_TYPES.filter((type) => ACTIONS[type].roles.includes("worker"));
  expect(allowed).toEqual([
    "task.screen",
    "task.seal",
    "candidate.run",
    "evidence.submit",
    "challenge.run",
    "challenge.report",
  ]);
});

describe("screening", () => {
  test("a seal counts only from the worker that was given the attempt, for the kept files, and once", async () => {
    const { upload } = await uploadTask(gate, AS.client, files);
    const screened = await screenOnce(files);
    const seal = (
      attempt: number,
      given: unknown = screened,
      context: typeof OTHER_WORKER | typeof AS.worker = AS.worker,
    ) => sealTask(gate, context, { upload, attempt }, given as typeof screened);
    const altered = (changes: object) => refusalOf(seal(1, { ...screened, seal: { ...screened.seal, ...changes } }));
    expect(await refusalOf(seal(1))).toBe("ATTEMPT_UNKNOWN");
    expect(await startScreening(gate, AS.worker, upload)).toEqual({ attempt: 1, task: files });
    expect(await startScreening(gate, OTHER_WORKER, upload)).toMatchObject({ attempt: 2 });
    expect(await unscreenedUploads(world.db)).toEqual([upload]);

    expect(await refusalOf(seal(2))).toBe("RULES_BROKEN from_its_worker");
    expect(await altered({ files: { ...screened.seal.files, reference: null } })).toBe("REPORT_MISMATCH");
    expect(await altered({ environment: null })).toBe("REPORT_MISMATCH");
    expect(await altered({ more: 1 })).toBe("REPORT_INVALID");
    expect(await altered(await showScreening(gate, AS.client, world.task))).toBe("SEAL_REUSED");

    const { digest } = await seal(1);
    expect(await seal(1, await screenOnce(files))).toEqual({ digest });
    expect(await refusalOf(seal(2, await screenOnce(files), OTHER_WORKER))).toBe("RULES_BROKEN not_yet_sealed");
    await abandonScreening(gate, AS.service, upload);
    expect(await startScreening(gate, AS.worker, upload)).toBeUndefined();
    expect(await findUploadedTask(world.db, upload)).toMatchObject({ state: "admitted", proven: true, digest });
    expect(await unscreenedUploads(world.db)).toEqual([]);
  });

  test("an upload whose attempts are all lost is not admitted, and its owner is told whose fault that is", async () => {
    const { upload } = await uploadTask(gate, AS.client, files);
    for (const attempt of [1, 2, undefined])
      expect((await startScreening(gate, AS.worker, upload))?.attempt).toBe(attempt);
    const { state, digest } = (await findUploadedTask(world.db, upload))!;
    expect(state).toBe("not_admitted");
    expect((await showScreening(gate, AS.client, digest!)).diagnostics).toMatchObject([
      { code: "SCREENING_ABANDONED" },
    ]);
    expect(await refusalOf(approveTask(gate, AS.client, digest!))).toBe("RULES_BROKEN task_is_admitted");
  });

  test("uploads of the same files are apart, even when one is erased before it is screened", async () => {
    const [first, second] = await Promise.all([1, 2].map(() => world.addTask(files, OTHER_CLIENT)));
    expect(new Set([world.task, first!.digest, second!.digest]).size).toBe(3);
    const { upload } = await uploadTask(gate, OTHER_CLIENT, files);
    expect(await refusalOf(eraseTask(gate, AS.client, upload))).toBe("RULES_BROKEN owner_or_operator");
    await eraseTask(gate, OTHER_CLIENT, upload);
    expect(await startScreening(gate, AS.worker, upload)).toBeUndefined();
    expect(await showTask(gate, OTHER_CLIENT, first!.digest)).toEqual({ task: files, seal: first!.seal });
    for (const context of [AS.client, AS.operator]) {
      expect(await refusalOf(showTask(gate, context, first!.digest))).toBe("RULES_BROKEN to_its_owner");
    }

    const page = await listUploadedTasks(world.db, "stranger", { limit: 1 });
    expect(page).toMatchObject({ items: [{ id: upload, state: "erased", title: "A wrong value" }], next: upload });
    const rest = await listUploadedTasks(world.db, "stranger", { limit: 2, after: upload });
    expect([rest.items.map(({ id }) => id).sort(), rest.next]).toEqual([[first!.upload, second!.upload].sort(), null]);
  });
});

describe("runs", () => {
  test("evidence counts only for a granted run of that job, from its worker, and once", async () => {
    const [job, other] = [await submitted(), await submitted()];
    expect(await start(job)).toMatchObject({ run: 1, patch: RIGHT, sealed: { task: files } });
    expect(await refusalOf(report(other, 1))).toBe("ATTEMPT_UNKNOWN");
    expect(await refusalOf(report(job, 2 ** 40))).toBe("ATTEMPT_UNKNOWN");
    expect(await refusalOf(report(job, 1, passing, OTHER_WORKER))).toBe("RULES_BROKEN from_its_worker");

    const [run] = passing.runs;
    const withTests = (...tests: object[]) => ({ ...passing, runs: [{ ...run, tests }] });
    for (const [code, given] of [
      ["REPORT_INVALID", { sandbox: passing.sandbox }],
      ["REPORT_INVALID", { ...passing, worker: "another" }],
      ["REPORT_INVALID", { ...passing, runs: Array(22).fill(run) }],
      ["REPORT_INVALID", withTests({ ...run!.tests[0], id: "\ud800" })],
      ["REPORT_TOO_LARGE", withTests(...Array(65).fill({ ...run!.tests[0], id: "a".repeat(2 ** 20) }))],
      ["REPORT_MISMATCH", withTests({ ...run!.tests[0], id: "test_other.py::test" })],
      ["REPORT_MISMATCH", withTests(run!.tests[0]!, run!.tests[0]!)],
    ]) {
      expect(await refusalOf(report(job, 1, given))).toBe(code);
    }

    expect(await report(job, 1)).toEqual({ sandboxFault: false, runsOver: true });
    expect(await report(job, 1, { ...passing, runs: [FAULT] })).toEqual({ sandboxFault: false, runsOver: true });
    expect(await start(job)).toBeUndefined();
    expect(await conclude(job)).toMatchObject({ verdict: "PASS", worker: "worker" });
  });

  test("lost workers do not block the next, and one that turns up after the receipt is too late", async () => {
    const job = await submitted();
    for (const run of [1, 2, 3, 4]) expect(await start(job)).toMatchObject({ run });
    await report(job, 4);
    expect(await conclude(job)).toMatchObject({ verdict: "PASS" });
    expect(await refusalOf(report(job, 1))).toBe("RULES_BROKEN not_yet_judged");
  });

  test("a run that is reported while the receipt is drafted still counts", async () => {
    const job = await submitted();
    await Promise.all([start(job), start(job)]);
    await report(job, 2);
    const failed = passing.runs.map((run) => ({
      ...run,
      tests: run.tests.map((one) => ({ ...one, outcome: "failed" })),
    }));
    const checkVerdict: typeof world.python.checkVerdict = (proposal) =>
      report(job, 1, { ...passing, runs: failed }).then(() => world.python.checkVerdict(proposal));
    world.hooks.secondCheck = async () => ({ ...world.python, checkVerdict });
    expect(await conclude(job)).toMatchObject({ reason: "CANDIDATE_UNSTABLE" });
  });

  test("a sandbox fault is retried, and the third holds the job", async () => {
    const job = await submitted();
    const fault = async () => report(job, (await start(job))!.run, { ...passing, runs: [FAULT, FAULT] });
    for (let time = 0; time < 2; time++) expect(await fault()).toEqual({ sandboxFault: true, runsOver: false });
    expect(await refusalOf(conclude(job))).toBe("NOT_RUN");
    expect(await fault()).toEqual({ sandboxFault: true, runsOver: true });
    expect(await conclude(job)).toMatchObject({ verdict: "INCONCLUSIVE", reason: "SANDBOX_FAULT" });
  });

  test("used-up attempts hold the job, but the hourly quota only puts it off", async () => {
    const [job, next] = [await submitted({}, "unlucky"), await submitted({}, "unlucky")];
    for (const run of [1, 2, 3, 4, undefined]) expect((await start(job))?.run).toBe(run);
    expect(await conclude(job)).toMatchObject({ reason: "SANDBOX_FAULT", worker: null, counts: { runs: 0 } });
    const hold = await showHold(gate, AS.reviewer, job.id);
    expect(hold).toMatchObject({ patch: RIGHT, report: undefined });
    expect(new Set(hold.secondCheck.map(({ opinion }) => opinion))).toEqual(new Set(["agree"]));

    await start(next);
    expect(await refusalOf(start(next))).toBe("RULES_BROKEN hourly_quota");
    expect(await refusalOf(conclude(next))).toBe("NOT_RUN");
    for (let time = 0; time < 2; time++) await abandonRuns(gate, AS.service, next.id);
    expect(await conclude(next)).toMatchObject({ verdict: "INCONCLUSIVE" });
  });

  test("an agent's fourth submission is refused at its upload, and a fifth before its claim", async () => {
    const jobs = await Promise.all([1, 2, 3, 4].map(() => world.job({}, "eager")));
    const outcomes = await Promise.all(jobs.map((job) => refusalOf(uploadPatch(gate, job.asAgent, job.id, RIGHT))));
    expect(outcomes.sort()).toEqual(["RULES_BROKEN three_judged_submissions", ...Array(3).fill("no failure")]);
    const signed = await signTerms(gate, AS.client, world.termsWith());
    await world.send(wallets.client, { type: "fund", ...signed });
    const claim = (actor: string) => refusalOf(checkClaim(gate, { actor, role: "agent" }, jobId(signed.terms)));
    expect([await claim("eager"), await claim("unlucky")]).toEqual([
      "RULES_BROKEN three_judged_submissions",
      "no failure",
    ]);
  });
});

test("an approval counts for every receipt that is drafted after it, and changes no other", async () => {
  const small = loadTask(world.taskFolder);
  const repo = withFiles(small.repo, { "tests/test_type.py": "import value\ndef test_type(): assert value.VALUE\n" });
  const { digest: task } = await world.addTask({ ...small, repo });
  const [before, after] = [await world.job({ task }), await world.job({ task })];
  const { text } = await before.judge();
  await after.run();
  expect(await refusalOf(approveTask(gate, OTHER_CLIENT, task))).toBe("RULES_BROKEN by_its_owner");
  await approveTask(gate, AS.client, task);
  expect((await conclude(after)).task.approved).toBe(true);
  expect((await conclude(before)).task).toMatchObject({ approved: false, strength: null, warnings: 0 });
  expect((await issueReceipt(gate, AS.service, before.id)).text).toBe(text);
});

test("a task that was sealed before warnings were counted needs approval like any other", async () => {
  const { digest: task, seal } = await createTask(gate, AS.client, files, screenOnce);
  const { warnings } = fairnessOf(seal);
  expect(warnings).toBeGreaterThan(0);
  await world.db.updateTable("gate_tasks").set({ warnings: 0, counted: false }).where("task", "=", task).execute();
  const upgraded = await world.anotherGate();
  expect(await findUploadedTask(world.db, task)).toMatchObject({ warnings });
  expect(await refusalOf(signTerms(upgraded, AS.client, world.termsWith({ task })))).toBe("TASK_NOT_APPROVED");
});

test("the client gets the fix once the PASS is posted, and nobody else does", async () => {
  const job = await world.job();
  await job.run();
  await issueReceipt(gate, AS.service, job.id);
  expect(await refusalOf(showFix(gate, AS.client, job.id))).toBe("RULES_BROKEN passed_or_paid");
  await conclude(job);
  expect(await showFix(gate, AS.client, job.id)).toMatchObject({ patch: RIGHT, sealed: { task: files } });
  expect(await refusalOf(showFix(gate, OTHER_CLIENT, job.id))).toBe("RULES_BROKEN to_its_client");
});

test("the reviewer sees every secret of a hold, and none is stored in plain", async () => {
  const job = await world.job();
  const reason = `The patch says ${MARKER}.`;
  const checkVerdict: typeof world.python.checkVerdict = async (proposal) => ({
    ...(await world.python.checkVerdict(proposal)),
    reason,
  });
  world.hooks.secondCheck = async () => ({ ...world.python, checkVerdict });
  await job.judge(WRONG);
  await freezeJob(gate, AS.operator, job.id);
  const { sealed, patch, screeningRuns, report, secondCheck } = await showHold(gate, AS.reviewer, job.id);
  const outcomes = (runs: RunReport["runs"]) =>
    new Set(runs.map(({ tests }) => tests.map(({ outcome }) => outcome).join()));
  const grid = [screeningRuns.base, screeningRuns.reference, report!.runs, [report!.control!]].map(outcomes);
  expect(grid).toEqual(["failed", "passed", "failed", "passed"].map((outcome) => new Set([outcome])));
  expect([patch, secondCheck.find(({ channel }) => channel === "verdict")!.reason]).toEqual([WRONG, reason]);

  const stored = await storedText(world.db, world.home);
  const holding = (secret: string) => stored.filter(([, text]) => text.includes(secret)).map(([where]) => where);
  expect(holding(job.id)).toEqual(expect.arrayContaining(["gate_runs", "journal_entries"]));
  expect(holding("BUG_NOT_FIXED")).toContain("gate_payloads");
  expect([MARKER, "VALUE", "should be 2", sealed.seal.salt].flatMap(holding)).toEqual([]);
});

test("no query in a job's life reads a whole table of the gate's, so a long queue slows none", async () => {
  const nodes: RootOperationNode[] = [];
  world.hooks.beforeQuery = (_, node) => void nodes.push(node);
  const job = await world.job({ task: (await world.addTask()).digest });
  await job.judge();
  await world.skip(job.terms.disputeWindow);
  await settleJob(gate, AS.service, job.id);
  const compiled = nodes.map((node) => world.db.getExecutor().compileQuery(node, { queryId: "" }));
  const queries = new Map(compiled.map(({ sql: text, parameters }) => [text, [...parameters]]));

  const whole = new Set<string>();
  await world.db.transaction().execute(async (tx) => {
    await sql`set local enable_seqscan = off`.execute(tx);
    for (const [text, parameters] of [...queries].filter(([text]) =>
      /^(select|update|delete) .*"(gate|task)_/.test(text),
    )) {
      const { rows } = await tx.executeQuery(CompiledQuery.raw(`explain (format json) ${text}`, parameters));
      JSON.stringify(rows, (_, plan) => {
        if (/Scan/.test(plan?.["Node Type"]) && plan["Relation Name"] && !plan["Index Cond"] && !plan["Recheck Cond"]) {
          whole.add(plan["Relation Name"]);
        }
        return plan;
      });
    }
  });
  // The roster is a fact as a whole.
  expect([...whole]).toEqual(["gate_roster"]);
});
