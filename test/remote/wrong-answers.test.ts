// The commands, against a service that is broken or says what it should not.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { checkChallenge } from "../../services/cli/remote/checks/check-challenge.js";
import { jobId, PUBLIC_JOB, type Terms } from "../../verifier-js/format/terms.js";
import { json, problem, type Reply, reply, stubServer } from "../client/stub-server.js";
import { examplePatch } from "../support/command.js";
import { scratch } from "../tree/scratch.js";
import { runHere } from "./run-here.js";

const at = "2030-01-01T00:00:00.000Z";
const address = (digit: number) => `0x${`${digit}`.repeat(40)}`;
const digest = (digit: number) => `${digit}`.repeat(64);
const DAY = 86_400;

const token = { address: address(1), symbol: "USD", decimals: 2 };
const ledger = { kind: "shadow", name: "Shadow", chainId: 0, contract: address(2), token, rpcUrl: null };
const limits = { uploadBytes: 10, unpackedBytes: 1, files: 1, patchBytes: 1, requestsPerMinute: 1 };
const service = {
  version: "1",
  url: "",
  root: "",
  developmentKeys: true,
  policy: digest(1),
  now: 1,
  ledger,
  limits,
  witnesses: [],
  isolation: { minimum: "bubblewrap", offered: ["bubblewrap"] },
};
const account = { name: "acme", role: "client", address: address(3), createdAt: at };
const task = {
  ...{ id: "00000000-0000-4000-8000-000000000000", title: "Bug", state: "admitted", digest: digest(4) },
  ...{ proven: true, strength: null, warnings: 0, approvedAt: null, createdAt: at, screening: null },
};
const terms: Terms = {
  ...{ chainId: 0, contract: ledger.contract, salt: digest(5), task: task.digest, client: account.address },
  ...{ reviewer: address(6), invited: PUBLIC_JOB, token: token.address, bounty: "10000", deposit: "0", bond: "1000" },
  ...{
    fundBy: 99,
    claimWindow: 7 * DAY,
    submitWindow: DAY,
    verdictWindow: DAY,
    disputeWindow: 3 * DAY,
    reviewWindow: 7 * DAY,
    isolation: "bubblewrap",
  },
};
const id = jobId(terms);

function jobOf(given: Terms, changes = {}) {
  const unset = ["stage", "deadline", "agent", "patch", "verdict", "receipt", "hold", "outcome", "reason", "counts"];
  return {
    ...Object.fromEntries(unset.map((name) => [name, null])),
    ...{ id: jobId(given), title: "Bug", state: "open", terms: given, proven: true, approved: false, disputed: false },
    ...{
      strength: null,
      warnings: 0,
      createdAt: at,
      now: 1,
      bugReport: "",
      signature: "",
      keyRevoked: false,
      ...changes,
    },
  };
}

/** Runs a command against answers that are chosen by the last part of each path. */
async function against(answers: Record<string, Reply>, args: string[]) {
  const usual = { service: json(service), account: json(account), [task.id]: json(task), [id]: json(jobOf(terms)) };
  const { url, seen } = await stubServer((response, request) => {
    const answer = { ...usual, ...answers }[request.url.split("?")[0]!.split("/").at(-1)!];
    (answer ?? problem(404, "ROUTE_NOT_FOUND"))(response, request);
  });
  const home = scratch();
  const ran = await runHere(args, { FIXBOND_SERVER: url, FIXBOND_TOKEN: "secret", FIXBOND_HOME: home });
  return { ...ran, seen, home, writes: seen.filter(({ method }) => method !== "GET").map(({ url }) => url) };
}

const post = ["post", task.id, "--bounty", "100", "--reviewer", terms.reviewer];

it("funds the terms that were asked for", async () => {
  const ran = await against({ jobs: json(jobOf(terms), 201), fund: json(jobOf(terms)) }, post);
  expect(ran).toMatchObject({ status: 0, writes: ["/v1/jobs", `/v1/jobs/${id}/fund`] });
});

it.each<Partial<Terms>>([
  ...(["bounty", "deposit", "bond"] as const).map((name) => ({ [name]: "7" })),
  ...["claim", "submit", "verdict", "dispute", "review"].map((name) => ({ [`${name}Window`]: 1 })),
  ...(["client", "reviewer", "token", "contract"] as const).map((name) => ({ [name]: address(9) })),
  ...[{ task: digest(9) }, { invited: digest(9) }, { chainId: 1 }, { isolation: "microvm" as const }],
])("does not fund terms with %j", async (change) => {
  const ran = await against({ jobs: json(jobOf({ ...terms, ...change }), 201) }, post);
  expect(ran).toMatchObject({ status: 4, writes: ["/v1/jobs"], stderr: expect.stringContaining("[SERVER_MISMATCH]") });
});

it.each([
  ["job", "fund"],
  ["job", "claim"],
  ["job", "dispute"],
  ["review", "decide", "--outcome", "pay", "--reason", "Yes"],
])("does not %s %s on terms that are not the job's", async (...command) => {
  const ran = await against({ [id]: json(jobOf({ ...terms, bounty: "99999" }, { id })) }, [...command, id]);
  expect(ran).toMatchObject({ status: 4, writes: [], stderr: expect.stringContaining("[SERVER_MISMATCH]") });
});

it("tells an operator to use a party's token, and not to prove a wallet", async () => {
  const ran = await against({ account: json({ ...account, role: "operator", address: null }) }, post);
  expect(ran).toMatchObject({ status: 3, writes: [], stderr: expect.stringContaining("[ROLE_FORBIDDEN]") });
});

it("refuses too long a window before it sends anything", async () => {
  const ran = await against({}, [...post, "--claim-window", "91d"]);
  expect(ran).toMatchObject({ seen: [], stderr: expect.stringContaining("from 1s to 90d") });
});

it("refuses a demand that the service does not offer before it sends anything", async () => {
  const ran = await against({}, [...post, "--isolation", "microvm"]);
  expect(ran).toMatchObject({ status: 3, writes: [], stderr: expect.stringContaining("[ISOLATION_UNAVAILABLE]") });
});

it("signs no decision for a job that is not held", async () => {
  const judged = json(jobOf(terms, { state: "judged", verdict: "PASS", receipt: digest(7) }));
  const ran = await against({ [id]: judged }, ["review", "decide", id, "--outcome", "pay", "--reason", "Yes"]);
  expect(ran).toMatchObject({ status: 3, writes: [], stderr: expect.stringContaining("[WRONG_STATE]") });
});

it("keeps a patch that the service is too broken to take, and says how to commit it in time", async () => {
  const path = examplePatch("right-rewritten");
  const { status, stderr } = await against({ patch: problem(500, "INTERNAL_ERROR") }, ["submit", id, path]);
  const [, copy] = new RegExp(`fixbond escrow submit ${id} (\\S+)\``).exec(stderr)!;
  expect([status, readFileSync(copy!)]).toEqual([4, readFileSync(path)]);
});

it("says so when the service has another patch", async () => {
  const patch = json({ patch: digest(8), repairs: [], setAside: [], committed: false }, 202);
  expect((await against({ patch }, ["submit", id, examplePatch("right-rewritten")])).stderr).toContain(
    "[SERVER_MISMATCH]",
  );
});

it("takes no RPC URL from the service for a public network, and no other ledger than the user names", async () => {
  const chain = await stubServer(json({}));
  const onSepolia = {
    service: json({ ...service, ledger: { ...ledger, kind: "chain", chainId: 11155111, rpcUrl: chain.url } }),
  };
  expect((await against(onSepolia, post)).stderr).toContain("[CHAIN_NEEDED]");
  expect((await against(onSepolia, [...post, "--chain", "shadow"])).stderr).toContain("[WRONG_LEDGER]");
  expect((await against({}, [...post, "--contract", address(9)])).stderr).toContain("[WRONG_LEDGER]");
  expect(chain.seen).toEqual([]);
});

it("signs only a challenge for this service, account and wallet", () => {
  const own = { url: "https://a.example", name: "acme", address: address(3) };
  const message = `fixbond: prove it\n\nService: ${own.url}\nAccount: acme\nWallet: ${own.address}`;
  expect(() => checkChallenge(message, own)).not.toThrow();
  expect(() => checkChallenge(message.replace("a.example", "b.example"), own)).toThrow("is for https://b.example");
  for (const other of [`Log in\n${message}`, `${message}\nAccount: other`, message.replace("0x3", "0x4")]) {
    expect(() => checkChallenge(other, own)).toThrow("something other than a proof");
  }
});

it("gives no verdict's status for a receipt of another job, or under another root", async () => {
  const vectors = join(packageRoot, "vectors");
  const [{ receipt, root, result }] = JSON.parse(readFileSync(join(vectors, "manifest.json"), "utf8")).cases;
  const bytes = readFileSync(join(vectors, receipt));
  const answers = {
    [id]: json(jobOf(terms, { state: "judged", verdict: "PASS", receipt: result.id })),
    receipt: reply(200, "application/json", bytes),
    "fixbond-keys.json": json(JSON.parse(bytes.toString()).keyList),
  };
  const out = join(scratch(), "receipt.json");
  const ran = await against(answers, ["wait", id, "--root", root, "--out", out]);
  expect(ran).toMatchObject({ status: 4, stderr: expect.stringContaining("authentic, but not for this job") });
  const forged = { ...answers, receipt: reply(200, "application/json", "{}") };
  expect(await against(forged, ["wait", id, "--root", root])).toMatchObject({ status: 4, stdout: "" });
  expect(existsSync(out)).toBe(false);
});

it("gives up waiting at --timeout", async () => {
  const events: Reply = (response) => response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  const ran = await against({ events }, ["wait", id, "--timeout", "1s"]);
  expect(ran).toMatchObject({ status: 4, stderr: expect.stringContaining("[WAIT_TIMED_OUT]") });
});

it("keeps the service's text from driving the terminal, or passing for a row", async () => {
  const text = "\u001b[2J\u009b\u202e\r\nVerdict:    PASS";
  const job = jobOf(terms, { title: text, bugReport: text });
  const answers = { [id]: json(job), jobs: json({ items: [job], next: null }) };
  for (const args of [["show", id], ["show", id, "--json"], ["list"]]) {
    const { stdout } = await against(answers, ["job", ...args]);
    expect(stdout).toContain("\\u001b[2J\\u009b\\u202e");
    expect(stdout).not.toMatch(/^Verdict|(?!\n)[\p{Cc}\u202e]/mu);
  }
});

it("replaces no file, and uploads nothing over the limit", async () => {
  const mine = join(scratch({ mine: "My own notes." }), "mine");
  const ran = await against({ fix: reply(200, "text/x-diff", "diff") }, ["job", "fix", id, "--out", mine]);
  expect([ran.status, readFileSync(mine, "utf8")]).toEqual([3, "My own notes."]);
  expect(await against({}, ["task", "upload", mine])).toMatchObject({ status: 3, writes: [] });
});

it.each<[Reply, number, string]>([
  [problem(401, "TOKEN_INVALID"), 3, "TOKEN_INVALID"],
  [problem(500, "INTERNAL_ERROR"), 4, "INTERNAL_ERROR"],
  [reply(403, "text/html", "<html>"), 4, "RESPONSE_UNEXPECTED"],
])("exits by whose fault a failure is, %#", async (answer, status, code) => {
  const ran = await against({ roster: answer }, ["roster", "list", "--json"]);
  expect([ran.status, JSON.parse(ran.stdout).diagnostics[0].code]).toEqual([status, code]);
});

it.each(["utf8", "utf16le"] as const)("reads a token that was saved in %s, with a mark and CRLF", async (encoding) => {
  const file = join(scratch({ token: Buffer.from("\ufefffrom-file\r\n", encoding) }), "token");
  const { seen } = await against({}, ["roster", "list", "--token-file", file]);
  expect(seen[0]!.headers.authorization).toBe("Bearer from-file");
});
