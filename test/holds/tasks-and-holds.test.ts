import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { decisionDigest, decisionOf, type Outcome } from "../../verifier-js/format/decision.js";
import { ApiError } from "../../services/client/index.js";
import { packTask } from "../../services/verdict/archive/pack-task.js";
import { readArchive } from "../../services/verdict/archive/read-archive.js";
import { unpackTo } from "../../services/verdict/archive/unpack-to.js";
import { readTree } from "../../services/verdict/tree/read-tree.js";
import { treeDigest } from "../../services/verdict/tree/tree.js";
import type { JobView } from "../../services/wire/job.js";
import type { TaskView } from "../../services/wire/task.js";
import { made, zipOf } from "../archive/made.js";
import { MARKER, RIGHT, smallTask } from "../gate/small-task.js";
import { fixbond } from "../support/command.js";
import { type Party, startService, type TestService } from "../support/service.js";
import { scratch } from "../tree/scratch.js";

// One task goes from its upload to its erasure, so the tests depend on their order.

const PATCH = Buffer.from(`Here it is.\n\n${RIGHT}--- /dev/null\n+++ b/test_mine.py\n@@ -0,0 +1 @@\n+pass\n`);

let service: TestService;
let client: Party, stranger: Party, agent: Party, reviewer: Party, otherReviewer: Party;
let task: TaskView;
let job: JobView;
let root: string;

beforeAll(async () => {
  service = await startService({ worker: false });
  [client, stranger] = [await service.party("client"), await service.party("client")];
  [reviewer, otherReviewer] = [await service.party("reviewer"), await service.party("reviewer")];
  agent = await service.party("agent");
  root = (await fixbond(["keys", "root"], { env: { FIXBOND_HOME: service.home } })).stdout.trim();
});
afterAll(() => service.stop());

async function problem(call: Promise<unknown>) {
  const error = await call.then(
    () => new Error("Nothing was refused."),
    (thrown: unknown) => thrown,
  );
  if (!(error instanceof ApiError)) throw error;
  return { status: error.status, code: error.code, message: error.message, hint: error.hint };
}

function until<T extends { state: string }>(read: () => Promise<T>, state: T["state"]): Promise<T> {
  return vi.waitUntil(() => read().then((now) => now.state === state && now), { timeout: 200_000, interval: 50 });
}

async function claimedJob(): Promise<{ job: string }> {
  const body = { task: task.id, bounty: "1000", deposit: "50", bond: "7", reviewer: reviewer.address };
  const named = { job: (await client.client.openJob({ body })).id };
  await client.client.fundJob({ ...named, body: {} });
  await agent.client.claimJob(named);
  return named;
}

async function signed({ id, receipt, terms }: JobView, outcome: Outcome, by = reviewer) {
  const unsigned = { job: id, receipt: receipt!, outcome, reasonText: "I read it, and ran it." };
  return { ...unsigned, signature: await by.signer.signDigest(decisionDigest(terms, decisionOf(unsigned))) };
}

it("refuses a bad upload by name, and keeps nothing of it", async () => {
  const upload = (body: Uint8Array) => problem(client.client.uploadTask({ body }));
  expect(await upload(zipOf([{ name: "../task.yaml" }]))).toMatchObject({ status: 422, code: "ARCHIVE_PATH_UNSAFE" });
  expect(await upload(zipOf([{ name: "a", claimedSize: 2 ** 31 }]))).toMatchObject({ status: 413 });
  expect((await upload(zipOf([{ name: "task.yaml", body: "title: x" }]))).message).toContain("bug.md is missing");
  expect((await client.client.listTasks({})).items).toEqual([]);
});

it("stores an upload once though its answer is lost, and erases it unscreened with its work", async () => {
  const upload = { body: await packTask(smallTask()), idempotencyKey: randomUUID() };
  const named = { task: (await client.client.uploadTask(upload)).id };
  await service.parts.db.updateTable("idempotency_keys").set({ answer: null }).execute();
  expect((await client.client.uploadTask(upload)).id).toBe(named.task);
  const wanted = () => service.parts.db.selectFrom("work").select("id").execute();
  expect(await wanted()).toEqual([{ id: named.task }]);
  expect((await problem(client.client.exportTask(named))).code).toBe("TASK_NOT_SCREENED");
  expect(await service.operator.eraseTask(named)).toMatchObject({ state: "erased", digest: null });
  expect(await wanted()).toEqual([]);
});

it("screens an upload, and takes approval of that screening only", async () => {
  const folder = smallTask();
  appendFileSync(join(folder, "task.yaml"), `# ${MARKER}\nexclude: test_not_${MARKER}\n`);
  const { id, state } = await client.client.uploadTask({ body: made(folder, "tar", "-czf", "-", ".") });
  expect(state).toBe("screening");
  await service.addWorker();
  task = await until(() => client.client.getTask({ task: id }), "admitted");
  expect(task.screening).toMatchObject({ runs: 2, tests: { hidden: [`tests/test_value.py::test_${MARKER}`] } });

  expect(task).toMatchObject({ strength: null, warnings: 2 });
  expect(await problem(client.client.openJob({ body: { task: id, bounty: "1" } }))).toMatchObject({
    ...{ status: 409, code: "TASK_NOT_APPROVED", message: expect.stringContaining("2 open warnings") },
  });

  const approve = (digest: string) => client.client.approveTask({ task: id, body: { digest } });
  expect((await problem(approve("0".repeat(64)))).code).toBe("TASK_MISMATCH");
  const { approvedAt } = await approve(task.digest!);
  expect(approvedAt).not.toBeNull();
  expect(await approve(task.digest!)).toMatchObject({ approvedAt });

  const first = await client.client.listTasks({ limit: 1 });
  const second = await client.client.listTasks({ limit: 1, cursor: first.next! });
  expect([first, second]).toMatchObject([{ items: [{ id }] }, { items: [{ state: "erased" }], next: null }]);
});

it("answers for another's task as for a missing one", async () => {
  for (const route of ["getTask", "approveTask", "exportTask", "eraseTask"] as const) {
    const body = route === "approveTask" ? { body: { digest: task.digest! } } : {};
    const ask = (id: string) => problem(stranger.client[route]({ task: id, ...body } as never));
    expect(await ask(task.id)).toEqual({ ...(await ask(randomUUID())), status: 404, code: "TASK_NOT_FOUND" });
  }
  expect((await stranger.client.listTasks({})).items).toEqual([]);
});

it("gives the agent no secret, and the client a diff that makes the receipt's tree", async () => {
  const named = await claimedJob();
  expect(await agent.client.getJob(named)).toMatchObject({ strength: null, warnings: 2, approved: true });
  const download = await agent.client.downloadJob(named);
  const files = await readArchive(download);
  expect([...files.keys()]).toEqual([".base/value.py", "bug.md", "job.json", "repo/value.py", "task.yaml"]);
  expect([...files.values()].filter(({ content }) => content.includes(MARKER))).toEqual([]);

  await agent.client.submitPatch({ ...named, body: PATCH });
  job = await until(() => client.client.getJob(named), "judged");
  const folder = scratch();
  await unpackTo(download, folder);
  const diff = join(scratch({ diff: Buffer.from(await client.client.downloadFix(named)) }), "diff");
  made(join(folder, "repo"), "git", "--git-dir=none", "apply", diff);
  const { envelope } = JSON.parse(Buffer.from(await client.client.getReceipt(named)).toString());
  const { predicate } = JSON.parse(Buffer.from(envelope.payload, "base64").toString());
  expect(treeDigest(readTree(join(folder, "repo")))).toBe(predicate.candidate.tree);
});

it("shows a hold only to its reviewer, and only while it is held", async () => {
  const named = { job: job.id };
  const asks = async ({ client }: Party) => [
    await problem(client.getHold(named)),
    await problem(client.downloadHold(named)),
    await problem(client.postDecision({ ...named, body: await signed(job, "pay") })),
  ];
  expect(await asks(reviewer)).toMatchObject(Array(3).fill({ status: 409, code: "WRONG_STATE" }));
  await client.client.disputeJob({ ...named, body: { statement: "It is a constant." } });
  expect(await asks(otherReviewer)).toMatchObject(Array(3).fill({ status: 404 }));
  expect((await otherReviewer.client.listHolds({})).items).toEqual([]);
  expect((await reviewer.client.listHolds({})).items).toMatchObject([{ id: job.id, hold: "dispute" }]);

  const hold = await reviewer.client.getHold(named);
  expect(hold).toMatchObject({
    statement: "It is a constant.",
    diff: expect.stringMatching(/^diff --git a\/value.py .*\+VALUE = 2\n$/s),
    setAside: ["test_mine.py"],
    timeOut: "pay",
    outcomes: {
      pay: { client: "0", agent: "1050", burnt: "7" },
      refund: { client: "1007", agent: "0", burnt: "50" },
      unwind: { client: "1007", agent: "50", burnt: "0" },
    },
  });
  const outcomes = (runs: typeof hold.runs.base) => runs.map(({ tests }) => tests[0]?.outcome);
  expect(outcomes(hold.runs.base)).toEqual(["failed", "failed"]);
  expect(outcomes(hold.runs.candidate)).toEqual(["passed", "passed"]);
});

it("gives the reviewer and the owner what replays and verifies the receipt", async () => {
  const cwd = scratch();
  await unpackTo(await reviewer.client.downloadHold({ job: job.id }), cwd);
  const [, command] = /^ +fixbond (.*)ROOT$/m.exec(readFileSync(join(cwd, "README.md"), "utf8"))!;
  expect(await fixbond(`${command}${root}`.split(" "), { cwd })).toMatchObject({ status: 0 });

  const sealed = scratch({ "task.tgz": Buffer.from(await client.client.exportTask({ task: task.id })) });
  made(sealed, "tar", "-xzf", "task.tgz");
  const folder = join(sealed, `task-${task.digest!.slice(0, 12)}`);
  expect(readTree(folder)).toEqual(readTree(join(cwd, "task")));
  expect(await fixbond(["verify", "receipt.json", "--root", root, "--task", folder], { cwd })).toMatchObject({
    status: 0,
  });
});

it("takes only the reviewer's own decision, and takes it once", async () => {
  const right = await signed(job, "refund");
  const post = (body: typeof right) => reviewer.client.postDecision({ job: job.id, body });
  for (const [body, code] of [
    [await signed(job, "refund", otherReviewer), "NOT_SIGNED_BY_REVIEWER"],
    [{ ...right, reasonText: "Other words." }, "NOT_SIGNED_BY_REVIEWER"],
    [{ ...right, outcome: "pay" }, "NOT_SIGNED_BY_REVIEWER"],
    [{ ...right, signature: "" }, "NOT_SIGNED_BY_REVIEWER"],
    [await signed({ ...job, receipt: "1".repeat(64) }, "refund"), "DECISION_MISMATCH"],
  ] as const) {
    expect((await problem(post(body))).code).toBe(code);
  }
  const inUse = await problem(client.client.eraseTask({ task: task.id }));
  expect(inUse).toMatchObject({ status: 409, code: "TASK_IN_USE", message: expect.stringContaining("live job") });

  const settled = { state: "settled", outcome: "refund", decision: right };
  expect([...(await Promise.all([post(right), post(right)])), await post(right)]).toMatchObject(Array(3).fill(settled));
  expect((await service.parts.escrow.balances(client.address)).credit).toBe("1007");
  expect((await problem(post(await signed(job, "pay")))).code).toBe("WRONG_STATE");
  expect((await problem(reviewer.client.getHold({ job: job.id }))).code).toBe("WRONG_STATE");
});

it("shows a hold for which no patch came", async () => {
  const named = await claimedJob();
  await service.parts.escrow.send(agent.signer, { type: "submit", ...named, patch: "1".repeat(64) }, randomUUID());
  await service.skip(601);
  await until(() => agent.client.getJob(named), "judged");
  await agent.client.disputeJob({ ...named, body: {} });
  const hold = await reviewer.client.getHold(named);
  expect(hold).toMatchObject({
    diff: null,
    statement: null,
    timeOut: "refund",
    runs: { candidate: [], control: null },
  });
  expect((await readArchive(await reviewer.client.downloadHold(named))).has("fix.patch")).toBe(false);
  await reviewer.client.postDecision({ ...named, body: await signed(hold.job, "unwind") });
});

it("erases a task once nothing can be funded on it", async () => {
  const named = { task: task.id };
  await client.client.openJob({ body: { ...named, bounty: "1", fundWithin: 3600 } });
  expect((await problem(client.client.eraseTask(named))).message).toContain("can be funded until");
  await service.skip(3601);
  const erased = await client.client.eraseTask(named);
  expect(await client.client.eraseTask(named)).toEqual({ ...erased, state: "erased" });
  expect((await client.client.getTask(named)).screening).toBeNull();
  expect(await problem(client.client.exportTask(named))).toMatchObject({ status: 409, code: "TASK_ERASED" });
  expect(service.logs.join()).not.toContain(MARKER);
});
