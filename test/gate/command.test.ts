import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, inject, test, vi } from "vitest";
import { parseDuration } from "../../services/cli/gate/parse-duration.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { agreedResult } from "../differential/both-commands.js";
import { BARE, edited } from "../policy/shipped.js";
import { wallets } from "../support/chain.js";
import { fixbond } from "../support/command.js";
import { testDatabase } from "../support/database.js";
import { MARKER, RIGHT, smallTask, WRONG } from "./small-task.js";

// A whole job is some twenty commands.
vi.setConfig({ testTimeout: 600_000 });

const TERMS = ["--client", wallets.client.address, "--reviewer", wallets.reviewer.address, "--bounty", "1"];

/** An operator's terminal, in a folder of its own and with a database of its own. */
async function terminal(chain: string) {
  const cwd = mkdtempSync(join(inject("home"), "gate-"));
  const env = { DATABASE_URL: (await testDatabase()).url, FIXBOND_CHAIN: chain };
  const run = (...words: string[]) => fixbond(words, { cwd, env });
  const json = async (status: number, ...words: string[]) => {
    const ended = await run(...words, "--json");
    expect(ended.status, ended.stderr).toBe(status);
    return JSON.parse(ended.stdout);
  };
  const save = (name: string, content: string | Buffer): string => (writeFileSync(join(cwd, name), content), name);
  /** Without its examples, which take longer to run than all else. */
  const policy = (name: string, files = BARE): string[] => {
    mkdirSync(join(cwd, name));
    for (const [file, text] of Object.entries(files)) save(join(name, file), text);
    return ["--policy", name];
  };
  const refusal = async (...words: string[]) => (await json(3, ...words)).diagnostics[0].code;
  return { cwd, run, json, save, policy, refusal };
}

test.each([
  { chain: "local", patch: RIGHT, verdict: "PASS", status: 0, outcome: "pay", window: "10m" },
  { chain: "shadow", patch: WRONG, verdict: "FAIL", status: 1, outcome: "refund", window: "1s" },
])("a whole job on the $chain ledger ends in: $outcome", async ({ chain, patch, verdict, status, outcome, window }) => {
  const { cwd, run, json, save, policy } = await terminal(chain);
  const bare = policy("policy");
  const [client, agent] = await Promise.all(
    ["./client.json", "./agent.json"].map(async (path) => (await json(0, "wallet", "create", path)).address),
  );
  const [asClient, asAgent] = [
    ["--wallet", "./client.json"],
    ["--wallet", "./agent.json"],
  ];
  await json(0, "gate", "roster", "add", wallets.reviewer.address);
  const terms = (status: number, task: string) =>
    json(
      status,
      ...["gate", "terms", task, "--client", client, "--reviewer", wallets.reviewer.address, "--invite", agent],
      ...["--bounty", "12.5", "--deposit", "1", "--dispute-window", window, "--out", "terms.json", ...bare],
    );
  const [unapproved] = (await terms(3, smallTask())).diagnostics;
  expect(unapproved.code).toBe("TASK_NOT_APPROVED");
  const digest = /gate approve (\w+)/.exec(unapproved.hint)![1]!;
  await json(0, "gate", "approve", digest, ...bare);
  const signed = await terms(0, digest);
  expect(signed.terms).toMatchObject({ bounty: "12500000", deposit: "1000000", bond: "1250000" });
  if (chain === "local") for (const wallet of [asClient, asAgent]) await json(0, "escrow", "faucet", ...wallet);
  await json(0, "escrow", "fund", "terms.json", ...asClient);
  await json(0, "escrow", "claim", "terms.json", ...asAgent);
  await json(0, "escrow", "submit", "terms.json", save("fix.patch", patch), ...asAgent);

  // Two processes at once, one by the terms and one by the id.
  const [judged, again] = await Promise.all([
    json(status, "gate", "judge", "terms.json", "fix.patch", "--out", "receipt.json", ...bare),
    run("gate", "judge", signed.job, "fix.patch", ...bare),
  ]);
  expect(judged).toMatchObject({ verdict, state: "judged", secondCheck: { opinion: "agree" } });
  expect(again, again.stderr).toMatchObject({ status, stdout: expect.stringContaining(`${judged.receipt.id}.json`) });
  const root = (await run("keys", "root")).stdout.trim();
  expect(agreedResult(["receipt.json", "--root", root], cwd)).toMatchObject({ status: 0, valid: true, verdict });

  if (chain === "local") {
    const [early] = (await json(3, "gate", "settle", "terms.json", ...bare)).diagnostics;
    expect(early.message).toContain("window_has_closed");
    expect(early.hint).toContain(`jobDeadline is ${new Date(judged.deadline * 1000).toISOString().slice(0, 19)}Z`);
    await json(0, "escrow", "skip", window);
  } else await setTimeout(Math.max(0, judged.deadline * 1000 - Date.now()));
  expect(await json(0, "gate", "settle", "terms.json", ...bare)).toMatchObject({ state: "settled", outcome });
  if (chain === "shadow") {
    await json(0, "gate", "export", "terms.json", "--out", "sealed", ...bare);
    expect(sha256(readFileSync(join(cwd, "sealed", "seal.json")))).toBe(signed.task);
    expect(existsSync(join(inject("home"), "seals", `${signed.task}.json`))).toBe(false);
    expect(await json(0, "gate", "erase", "terms.json", ...bare)).toEqual({ task: signed.task, erased: true });
  }

  await json(0, "journal", "export", "--out", "journal.jsonl");
  await json(0, "journal", "verify", "journal.jsonl", "--root", root);
  const journal = readFileSync(join(cwd, "journal.jsonl"), "utf8");
  // One process's run may be reported while the other drafts the receipt, and then that is drafted again.
  const standing = journal.replace(/^.*EVIDENCE_CHANGED.*$/gm, "");
  expect(standing.match(/payout\.send|receipt\.sign/g)).toEqual([
    "receipt.sign",
    ...Array(chain === "local" ? 2 : 1).fill("payout.send"),
  ]);
  expect(journal).not.toContain(MARKER);
});

test("the status names the shipped policy, and the roster is kept", async () => {
  const { run, json } = await terminal("shadow");
  const reviewer = wallets.reviewer.address;
  await json(0, "gate", "roster", "add", reviewer);
  expect((await run("gate", "roster", "list")).stdout).toBe(`${reviewer}\n`);
  expect(await json(0, "gate", "status")).toMatchObject({
    policy: expect.stringMatching(/^[0-9a-f]{64}$/),
    reviewers: 1,
    secondCheck: { verdict: { agree: 0, consensus: null, uncertainty: null } },
  });
  expect(await json(0, "gate", "roster", "remove", reviewer)).toEqual({ reviewer, changed: true });
});

test("mistakes are refused by name, and no terms are written", async () => {
  const { cwd, save, policy, refusal } = await terminal("shadow");
  const terms = (...more: string[]) => refusal("gate", "terms", smallTask(), ...TERMS, "--out", "terms.json", ...more);
  const weak = { ...BARE, "payout.send.yaml": edited("payout.send", ({ rules }) => delete rules.window_has_closed) };
  const job = "ab".repeat(32);
  const refusals = await Promise.all([
    terms("--dispute-window", "10"),
    terms("--client", "0x123"),
    terms("--out", save("kept.json", "mine")),
    terms(...policy("weak", weak)),
    refusal("gate", "judge", job),
    refusal("gate", "freeze", job, ...policy("policy")),
    refusal("gate", "erase", "abc"),
  ]);
  expect(refusals.join(" ")).toBe(
    "USAGE ADDRESS_INVALID OUT_UNWRITABLE POLICY_UNSOUND USAGE JOB_NOT_FOUND TASK_DIGEST_INVALID",
  );
  expect(existsSync(join(cwd, "terms.json"))).toBe(false);
  expect(readFileSync(join(cwd, "kept.json"), "utf8")).toBe("mine");
});

test("a time is read exactly, or refused", () => {
  const part = fc.nat(9999);
  const exact = fc.property(part, part, part, part, (d, h, m, s) => {
    expect(parseDuration(`${d}d${h}h${m}m${s}s`)).toBe(((d * 24 + h) * 60 + m) * 60 + s);
  });
  fc.assert(exact, { seed: 1 });
  for (const text of ["", "10", "1.5h", "-1d", "3M", "1w", "1e3s"]) expect(() => parseDuration(text)).toThrow("10m");
});
