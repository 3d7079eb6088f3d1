// Each party's commands against the real service, on the local chain. Each has a data folder of its own.
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, inject, it } from "vitest";
import { verifyWebhook } from "../../services/client/index.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { json, stubServer } from "../client/stub-server.js";
import { connectMcp } from "../mcp/connect.js";
import { command, examplePatch } from "../support/command.js";
import { startService, type TestService } from "../support/service.js";
import { BILLSPLIT } from "../support/tasks.js";
import { runHere } from "./run-here.js";

const PATCH = examplePatch("right-rewritten");
const folder = mkdtempSync(join(inject("home"), "remote-"));
const at = (...parts: string[]) => join(folder, ...parts);
const tokens: Record<string, string> = {};
let service: TestService;
let root: string;
let task: string;
let job: string;

const envOf = (name: string) => ({ FIXBOND_SERVER: service.url, FIXBOND_TOKEN: tokens[name]!, FIXBOND_HOME: at(name) });
const as = (name: string, ...args: string[]) => runHere(args, envOf(name));

async function jsonAs(name: string, ...args: string[]) {
  const { status, stdout, stderr } = await as(name, ...args, "--json");
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

beforeAll(async () => {
  service = await startService({ chain: "local", flags: { privateWebhooks: "true" } });
  tokens.operator = service.operatorToken;
  ({ root } = await service.anonymous.getService());
});
afterAll(() => service.stop());

it("sets up each party", async () => {
  for (const role of ["client", "agent", "reviewer"]) {
    await jsonAs("operator", "account", "create", role, "--role", role);
    tokens[role] = (await as("operator", "token", "issue", role)).stdout;
    // Not the default name, so that later commands must find it by its address.
    const { address } = await jsonAs(role, "wallet", "create", "mine");
    expect(await jsonAs(role, "account", "wallet", "--wallet", "mine")).toMatchObject({ address });
  }
  expect((await jsonAs("operator", "roster", "add", "reviewer")).reviewers).toHaveLength(1);
  expect(await jsonAs("operator", "account", "list", "--limit", "2")).toMatchObject({
    items: { length: 2 },
    more: true,
  });
  expect((await as("client", "post", BILLSPLIT, "--bounty", "1")).stderr).toContain("fixbond account faucet");
  for (const role of ["client", "agent"]) await jsonAs(role, "account", "faucet");
});

it("posts a bug for an invited agent, and cancels another", async () => {
  cpSync(BILLSPLIT, at("task"), { recursive: true });
  writeFileSync(at("task", "task.yaml"), "title: Splitting a bill\nruns: 2\n");
  const { address } = await jsonAs("agent", "account", "show");
  const posted = await jsonAs("client", "post", at("task"), "--bounty", "100.5", "--deposit", "5", "--invite", address);
  [task, job] = [posted.task.id, posted.job.id];
  expect(posted).toMatchObject({
    transaction: expect.stringMatching(/^0x/),
    job: { state: "open", terms: { bounty: "100500000" } },
  });
  expect(await jsonAs("client", "job", "fund", job)).toMatchObject({ transaction: null });

  const other = (await jsonAs("client", "post", task, "--bounty", "1", "--no-fund")).job.id;
  const stranger = JSON.parse(readFileSync(join(BILLSPLIT, "../../vectors/manifest.json"), "utf8")).cases[0].root;
  expect((await as("client", "job", "fund", other, "--root", stranger)).status).toBe(3);
  expect((await jsonAs("client", "job", "show", other)).job.state).toBe("unfunded");
  await jsonAs("client", "job", "fund", other, "--root", root);
  expect((await jsonAs("client", "job", "cancel", other)).job.outcome).toBe("unwind");
  expect((await as("client", "wait", other)).status).toBe(2);
});

it("claims with the account's own wallet only", async () => {
  await jsonAs("agent", "wallet", "create");
  expect((await as("agent", "job", "claim", job, "--wallet", "default")).stderr).toContain("[WRONG_WALLET]");
  expect((await jsonAs("agent", "job", "claim", job)).job.state).toBe("claimed");
});

it("lets a model read the job and upload a patch, but not commit it", async () => {
  const { client, call, noise } = await connectMcp(envOf("agent"));
  try {
    const writing = (await client.listTools()).tools.filter(({ annotations }) => !annotations?.readOnlyHint);
    expect(writing.map(({ name }) => name)).toEqual(["submit_patch"]);
    expect((await call("list_jobs", { mine: true })).facts.jobs).toMatchObject([{ id: job, bounty: "100.5 TEST" }]);
    const bug = await call("read_job", { job });
    expect(bug.untrusted).toMatch(/<(untrusted-\w+)>\nSplitting a bill[^]*one cent disappears[^]*<\/\1>$/);
    expect(JSON.stringify(bug.facts)).not.toContain("Splitting");
    const { untrusted: names } = await call("list_files", { job });
    expect([names!.includes(" billsplit/money.py\n"), names!.includes("test_remainder")]).toEqual([true, false]);
    expect((await call("search_files", { job, text: "def split" })).untrusted).toMatch(
      /billsplit\/money.py:\d+: def split/,
    );
    expect((await call("search_files", { job, text: "people):\n" })).facts).toContain("Expected one line");
    expect((await call("read_file", { job, name: "billsplit/money.py" })).untrusted).toContain("total // people");
    expect((await call("read_file", { job, name: PATCH })).facts.code).toBe("FILE_NOT_FOUND");
    expect((await call("submit_patch", { job, patch: "No diff." })).failed).toBe(true);
    const { facts } = await call("submit_patch", { job, patch: readFileSync(PATCH, "utf8") });
    expect(facts).toMatchObject({ committed: false, command: `fixbond submit ${job} '${facts.copy}'` });
    expect(readFileSync(facts.copy)).toEqual(readFileSync(PATCH));
    expect([(await call("read_job", { job })).facts.state, noise]).toEqual(["claimed", []]);
  } finally {
    await client.close();
  }
});

it("submits an edited download, and verifies its receipt", async () => {
  await jsonAs("agent", "job", "download", job, "--out", at("work"));
  expect((await command("git", ["apply", PATCH], { cwd: at("work", "repo") })).status).toBe(0);
  cpSync(at("work"), at("other-work"), { recursive: true });
  const jobFile = JSON.parse(readFileSync(at("work", "job.json"), "utf8"));
  writeFileSync(at("other-work", "job.json"), JSON.stringify({ ...jobFile, task: "0".repeat(64) }));
  expect((await as("agent", "submit", job, at("other-work"))).stderr).toContain("[WRONG_DOWNLOAD]");

  const done = await jsonAs("agent", "submit", job, at("work"), "--wait", "--root", root, "--out", at("receipt.json"));
  expect(done).toMatchObject({ verdict: "PASS", receipt: { verified: true } });
  const patch = readFileSync(done.submission.kept);
  expect(verifyReceipt(readFileSync(at("receipt.json")), { root, patch }).valid).toBe(true);
  expect((await jsonAs("agent", "submit", job, at("work"))).submission.transaction).toBeNull();
  await jsonAs("client", "job", "fix", job, "--out", at("fix.patch"));
  expect((await command("git", ["apply", at("fix.patch")], { cwd: at("task", "repo") })).status).toBe(0);
});

it("has a dispute decided, and a webhook told", async () => {
  const hook = await stubServer(json({}));
  const { secret } = await jsonAs("client", "webhook", "add", hook.url, "--event", "job.settled");
  await jsonAs("client", "job", "dispute", job, "--reason", "It is too clever.");
  expect((await jsonAs("reviewer", "review", "list")).items).toMatchObject([{ id: job, hold: "dispute" }]);
  expect((await as("reviewer", "review", "show", job)).stdout).toMatch(/\| It is too clever[^]*FAIL FAIL( +pass){4}/);
  await jsonAs("reviewer", "review", "fetch", job, "--out", at("held"));
  expect(readFileSync(at("held", "receipt.json"))).toEqual(readFileSync(at("receipt.json")));

  const { path } = await jsonAs("reviewer", "review", "decide", job, "--outcome", "refund", "--reason", "It is.");
  const verified = verifyReceipt(readFileSync(at("receipt.json")), { root, decision: readFileSync(path) });
  expect(verified).toMatchObject({ decision: { outcome: "refund" } });
  expect([(await as("agent", "wait", job)).status, (await as("agent", "wait", job, "--settled")).status]).toEqual([
    0, 1,
  ]);
  await expect.poll(() => hook.seen.length, { timeout: 60_000 }).toBeGreaterThan(0);
  expect(verifyWebhook({ secret, ...hook.seen[0]! })).toMatchObject({
    type: "job.settled",
    data: { job, outcome: "refund" },
  });
});

it("lets the client collect and erase, until its token is revoked", async () => {
  // The two bounties, and the bond of a tenth.
  expect((await jsonAs("client", "account", "withdraw")).amount).toBe("111550000");
  await jsonAs("client", "task", "fetch", task, "--out", at("sealed"));
  expect(readFileSync(at("sealed", "bug.md"))).toEqual(readFileSync(at("task", "bug.md")));
  expect((await jsonAs("client", "task", "erase", task)).task.state).toBe("erased");
  const [{ id }] = (await jsonAs("operator", "token", "list", "client")).items;
  await jsonAs("operator", "token", "revoke", id);
  expect((await as("client", "task", "list")).status).toBe(3);
});
