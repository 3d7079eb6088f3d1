import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { currentList } from "../../services/signing/keys/current-list.js";
import { sha256Hex } from "../../verifier-js/crypto/sha256-hex.js";
import { CLI, fixbond } from "../support/command.js";
import { wallets } from "../support/chain.js";
import { startProxy } from "../escrow/proxy.js";
import { codeOf, Desk, jsonOf, textOf, warningsOf } from "./desk.js";
import { type LocalDesk, localDesk } from "./local-desk.js";
import { Operator, PATCH, RECEIPT } from "./operator.js";

let here: LocalDesk;
beforeAll(async () => void (here = await localDesk()));
afterAll(() => here.close());

const { client, agent, reviewer, stranger } = wallets;

test("the built commands take a job from its terms to the agent's wallet, and say what they did", async () => {
  const { desk, operator, tokens } = here;
  const say = async (wallet: string, ...args: string[]) =>
    textOf(await desk.built("escrow", ...args, "--wallet", wallet));
  const offer = await operator.offer({ bounty: "100500000" });

  expect(textOf(await desk.run("escrow", "status", offer.path))).toContain("the client can fund it with 100.5 TEST");
  expect(await say("client", "fund", offer.path)).toContain(`${client.address} paid the bounty of 100.5 TEST into`);
  const claimed = await say("agent", "claim", `0x${offer.id.toUpperCase()}`);
  expect(claimed).toContain(`${agent.address} paid a deposit of 7 TEST into escrow`);
  expect(claimed).toMatch(/Until \S+Z \(in .+\):\n {2}The agent, \S+ must submit a patch\./);

  const patch = Buffer.from(`\ufeff${readFileSync(PATCH, "utf8").replaceAll("\n", "\r\n")}`);
  const submit = ["escrow", "submit", offer.id, "-", "--wallet", "agent", "--json"];
  const submitted = jsonOf(await fixbond(submit, { env: desk.env, input: patch }));
  expect(submitted.job.patch).toBe(sha256Hex(patch));
  expect(readFileSync(submitted.kept)).toEqual(patch);

  await operator.judge(offer, "PASS");
  const judged = textOf(await desk.run("escrow", "status", offer.id));
  expect(judged).toContain(`The client, ${client.address}, can dispute the verdict, for a bond of 20 TEST.`);
  expect(codeOf(await desk.built("escrow", "settle", offer.id, "--wallet", "agent", "--json"))).toBe("TOO_EARLY");
  textOf(await desk.run("escrow", "skip", "2h"));
  expect(await say("agent", "settle", offer.id)).toContain(`bounty of 100.5 TEST goes to the agent, ${agent.address}`);
  expect(await say("agent", "withdraw")).toContain("Withdrew 107.5 TEST");
  expect([await tokens("client"), await tokens("agent")]).toEqual([899_500_000n, 1_100_500_000n]);
});

test("a repeated command pays nothing twice, and a later withdrawal is no repeat", async () => {
  const { desk, operator, tokens } = here;
  const twice = async (wallet: string, ...args: string[]) => {
    const [first, second] = [await desk.as(wallet, ...args), await desk.as(wallet, ...args)];
    expect([first.repeat, second.repeat, second.transaction]).toEqual([false, true, first.transaction]);
  };
  const before = [await tokens("client"), await tokens("agent")] as const;
  const offer = await operator.offer();
  await twice("client", "fund", offer.path);
  await twice("agent", "claim", offer.id);
  await twice("agent", "submit", offer.path, PATCH);
  const other = desk.save("other.patch", `${readFileSync(PATCH, "utf8")}\n`);
  expect(await desk.refused("agent", "submit", offer.id, other)).toBe("WRONG_STATE");
  await operator.judge(offer, "PASS");
  await twice("client", "dispute", offer.id);
  await twice("reviewer", "decide", offer.id, "unwind", "--reason", "The task is unfair.");
  expect(await desk.as("agent", "settle", offer.id)).toMatchObject({ repeat: true, transaction: null });
  expect([await tokens("client"), await tokens("agent")]).toEqual([before[0] - 120_000_000n, before[1] - 7_000_000n]);

  expect((await desk.as("client", "withdraw")).amount).toBe("120000000");
  expect(await desk.refused("client", "withdraw")).toBe("NOTHING_TO_WITHDRAW");
  const next = await operator.offer();
  await desk.as("client", "fund", next.path);
  await twice("client", "cancel", next.id);
  expect((await desk.as("client", "withdraw")).amount).toBe("100000000");
  await desk.as("reviewer", "withdraw", "--for", agent.address);
  expect([await tokens("client"), await tokens("agent")]).toEqual(before);
});

test.each([
  ["SIGKILL", "after the node took the call"],
  ["SIGINT", "before the call reached the node"],
] as const)("funding that ends by %s %s is finished once by the next run", async (signal, when) => {
  const { desk, operator, local, tokens } = here;
  const proxy = await startProxy(local.url);
  onTestFinished(proxy.close);
  const [offer, before] = [await operator.offer(), await tokens("client")];
  const args = ["escrow", "fund", offer.path, "--wallet", "client", "--json", "--chain", proxy.url];
  args.push("--contract", offer.terms.contract);
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...desk.env }, stdio: "ignore" });
  const ended = once(child, "exit");
  proxy.meddle = async ({ method, params }, forward) => {
    if (method !== "eth_sendRawTransaction" || !String(params[0]).includes(offer.terms.salt)) return forward();
    if (when.startsWith("after")) await forward();
    child.kill(signal);
    await ended;
    return "cut";
  };
  expect(await ended).toEqual([null, signal]);
  expect(await tokens("client")).toBe(when.startsWith("after") ? before - 100_000_000n : before);

  expect(await desk.as("client", "fund", offer.path)).toMatchObject({ repeat: true, job: { state: "open" } });
  expect(await tokens("client")).toBe(before - 100_000_000n);
});

test("the rules' refusals keep their codes, and cost nothing", async () => {
  const { desk, operator, tokens } = here;
  const invited = await operator.offer({}, [agent.address, reviewer.address, wallets.admin.address]);
  await desk.as("client", "fund", invited.path);
  const offer = await operator.offer();
  const altered = desk.save("altered.json", { signature: offer.signature, terms: { ...offer.terms, bounty: "1" } });
  const before = [await tokens("client"), await tokens("agent")];
  const cases = [
    ["TERMS_NEEDED", "client", "fund", offer.id],
    ["WRONG_CALLER", "agent", "fund", offer.path],
    ["NOT_SIGNED_BY_SERVICE", "client", "fund", altered],
    ["TOO_LATE", "client", "fund", (await operator.offer({ fundBy: 1 })).path],
    ["WRONG_LEDGER", "client", "fund", (await operator.offer({ chainId: 1 })).path],
    ["INSUFFICIENT_TOKENS", "client", "fund", (await operator.offer({ bounty: "9".repeat(20) })).path],
    ["JOB_NOT_FOUND", "agent", "claim", offer.path],
    ["JOB_NOT_FOUND", "agent", "status", offer.id],
    ["JOB_ID_INVALID", "agent", "claim", offer.id.slice(0, 8)],
    ["FILE_UNREADABLE", "agent", "claim", join(desk.home, "missing.json")],
    ["TERMS_NEEDED", "agent", "claim", invited.id],
    ["NOT_INVITED", "stranger", "claim", invited.path],
    ["REVIEWER_IS_PARTY", "reviewer", "claim", invited.path],
    ["WRONG_CALLER", "agent", "cancel", invited.id],
    ["WRONG_STATE", "client", "dispute", invited.id],
    ["WRONG_STATE", "reviewer", "decide", invited.id, "pay", "--reason", "Early.", "--sign-only"],
    ["PATCH_EMPTY", "agent", "submit", invited.id, desk.save("empty.patch", "")],
    ["PATCH_TOO_LARGE", "agent", "submit", invited.id, desk.save("large.patch", Buffer.alloc(17 << 20, "x"))],
    ["AMOUNT_INVALID", "agent", "faucet", "1,000"],
    ["AMOUNT_TOO_PRECISE", "agent", "faucet", "0.0000001"],
    ["NOT_KEY_ADMIN", "agent", "revoke-key", stranger.address],
    ["NOT_AN_ESCROW", "agent", "status", "--contract", stranger.address],
    ["USAGE", "agent", "status", "--confirmations", "2"],
  ];
  for (const [code, wallet, ...args] of cases) expect(await desk.refused(wallet!, ...args), args.join(" ")).toBe(code);
  expect([await tokens("client"), await tokens("agent")]).toEqual(before);
  expect((await desk.as("agent", "claim", invited.path)).job.agent).toBe(agent.address);
});

test("a decision is signed with no ledger at hand, and anyone posts it", async () => {
  const { desk, operator } = here;
  const offer = await operator.judged("FAIL");
  await desk.as("agent", "dispute", offer.id);
  const away = await Desk.open({ FIXBOND_CHAIN: "nowhere" });
  onTestFinished(() => away.remove());
  const out = join(away.home, "decision.json");
  const sign = (outcome: string, receipt: string) => [
    "decide",
    offer.path,
    outcome,
    "--sign-only",
    "--receipt",
    receipt,
  ];

  expect(await away.refused("agent", ...sign("pay", RECEIPT), "--reason", "Mine.")).toBe("WRONG_CALLER");
  const { decision } = await away.as("reviewer", ...sign("refund", RECEIPT), "--reason", "It fails.", "--out", out);
  const mistaken = [...sign("pay", sha256Hex("another")), "--reason", "Oops."];
  expect(await away.refused("reviewer", ...mistaken)).toBe("DECISION_EXISTS");
  expect(await away.refused("reviewer", ...mistaken, "--again", "--out", out)).toBe("OUT_EXISTS");
  const { path: stray } = await away.as("reviewer", ...mistaken, "--again");

  expect(await desk.refused("client", "decide", "--post", stray)).toBe("DECISION_MISMATCH");
  const altered = desk.save("altered.json", { ...decision, reasonText: "It passes." });
  expect(await desk.refused("client", "decide", "--post", altered)).toBe("NOT_SIGNED_BY_REVIEWER");
  const posted = textOf(await desk.run("escrow", "decide", "--post", out, "--wallet", "client"));
  expect(posted).toContain("The agent's deposit of 7 TEST is forfeited.\n  The agent's bond of 20 TEST is forfeited.");
  expect(await operator.escrow.job(offer.id)).toMatchObject({ state: "settled", outcome: "refund" });
});

test("a party with its own data folder puts in no money until a root's list names the job's key", async () => {
  const { desk, operator, local } = here;
  const away = await Desk.open({ FIXBOND_CHAIN: local.url });
  const other = await Desk.open();
  onTestFinished(() => [away, other].forEach((one) => one.remove()));
  const trustIn = async ({ home }: Desk) => {
    const { root, envelope } = await currentList(home, new Date());
    return ["--root", root, "--keys", away.save(`${root}.json`, envelope)];
  };
  const [right, wrong] = [await trustIn(desk), await trustIn(other)];
  const offer = await operator.offer({ client: wallets.settlement.address, deposit: "0" });

  expect(await away.refused("settlement", "faucet")).toBe("CONTRACT_NEEDED");
  away.env.FIXBOND_CONTRACT = offer.terms.contract;
  expect((await away.as("settlement", "faucet", "150.25")).minted).toBe("150250000");
  expect((await away.as("settlement", "faucet", "150.25")).minted).toBe("0");
  const fund = ["settlement", "fund", offer.path] as const;
  expect(warningsOf(await away.as("settlement", "status", offer.path))).toEqual(["KEY_UNCHECKED"]);
  expect(await away.refused(...fund)).toBe("KEY_UNCHECKED");
  expect(await away.refused(...fund, ...wrong)).toBe("KEY_NOT_LISTED");
  expect(await away.refused(...fund, ...right.slice(0, 2), ...wrong.slice(2))).toBe("ROOT_MISMATCH");
  expect(warningsOf(await away.as(...fund, ...right))).toEqual(["NO_DEPOSIT"]);
  expect(await away.refused("admin", "claim", offer.id)).toBe("KEY_UNCHECKED");
  expect(warningsOf(await away.as("admin", "claim", offer.id, "--skip-key-check"))).toEqual([
    "KEY_UNCHECKED",
    "NO_DEPOSIT",
  ]);
});

// Last, because it ends the key that the tests above use.
test("keys rotate there and back, and a revoked key's job takes two settlements", async () => {
  const { desk, operator, local } = here;
  const [judged, open, unfunded] = [await operator.judged("PASS"), await operator.offer(), await operator.offer()];
  await desk.as("client", "fund", open.path);
  const rotate = async (...key: string[]) => (await desk.as("admin", "rotate-key", ...key)).repeat;
  const foreign = wallets.settlement;
  const repeats = [await rotate(foreign.address), await rotate(), await rotate(), await rotate(foreign.address)];
  expect(repeats).toEqual([false, false, true, false]);
  expect((await operator.escrow.keys()).settlementKey).toBe(foreign.address);

  expect(await desk.refused("client", "fund", unfunded.path)).toBe("NOT_SIGNED_BY_SERVICE");
  expect(await desk.as("client", "status", unfunded.path)).toMatchObject({ fundable: false });
  const lure = await new Operator(desk, operator.escrow, foreign).offer();
  expect(await desk.refused("client", "fund", lure.path)).toBe("KEY_UNCHECKED");
  for (const command of ["status", "claim"])
    expect(warningsOf(await desk.as("agent", command, open.id))).toEqual(["KEY_ROTATED"]);

  expect((await desk.as("admin", "revoke-key", operator.key.address)).repeat).toBe(false);
  expect((await desk.as("admin", "revoke-key", operator.key.address)).repeat).toBe(true);
  expect(await desk.refused("client", "fund", unfunded.path)).toBe("KEY_REVOKED");
  await local.skipTime(judged.terms.disputeWindow);
  expect((await desk.as("agent", "settle", judged.id)).job).toMatchObject({ state: "held", hold: "untrusted-key" });
  await local.skipTime(judged.terms.reviewWindow);
  expect((await desk.as("agent", "settle", judged.id)).job).toMatchObject({ state: "settled", outcome: "unwind" });
});
