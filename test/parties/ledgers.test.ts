import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { openEscrow } from "../../services/cli/escrow/open-escrow.js";
import { httpRpc } from "../../services/escrow/chain/rpc.js";
import { startAnvil } from "../../services/escrow/local/start-anvil.js";
import { wallets } from "../support/chain.js";
import { CLI } from "../support/command.js";
import { codeOf, Desk, jsonOf, textOf, warningsOf } from "./desk.js";
import { Operator } from "./operator.js";

async function desk(env: NodeJS.ProcessEnv = {}): Promise<Desk> {
  const opened = await Desk.open(env);
  onTestFinished(() => opened.remove());
  return opened;
}

async function anvil(...flags: string[]): Promise<string> {
  const node = await startAnvil(flags);
  onTestFinished(() => node.stop());
  return node.url;
}

test("`serve` lets another data folder use the local chain, which outlasts it", async () => {
  const [host, guest] = [new Desk(), await desk()];
  onTestFinished(() => host.remove());
  const child = spawn(process.execPath, [CLI, "escrow", "serve", "--json"], { env: { ...process.env, ...host.env } });
  onTestFinished(() => void child.kill());
  const ended = once(child, "exit");
  const { url, contract } = JSON.parse(String(await once(child.stdout, "data")));
  await guest.as("agent", "faucet", "12.5", "--chain", url, "--contract", contract);
  child.kill("SIGINT");
  expect(await ended).toEqual([null, "SIGINT"]);

  const shown = textOf(await host.built("escrow", "status", wallets.agent.address));
  expect(shown).toMatch(/^Tokens: +12\.5 TEST$/m);
  expect(shown).toContain(`Key admin:  ${textOf(await host.run("wallet", "address", "admin"))}`);
});

test("a deployment on a test network is made once, and remembered", async () => {
  const url = await anvil("--chain-id", "11155111");
  const here = await desk({ FIXBOND_CHAIN: url });
  const fast = ["--confirmations", "1"];
  expect(await here.refused("admin", "deploy", ...fast)).toBe("NO_GAS");
  for (const { address } of Object.values(wallets))
    await httpRpc(url)("anvil_setBalance", [address, "0xffffffffffffffff"]);
  expect(await here.refused("admin", "deploy", "--token", wallets.agent.address)).toBe("NOT_A_TOKEN");

  const { ledger, keyAdmin } = jsonOf(await here.built("escrow", "deploy", "--wallet", "admin", "--json", ...fast));
  expect([ledger.name, keyAdmin]).toEqual(["Sepolia", wallets.admin.address]);
  expect(await here.refused("admin", "deploy", ...fast)).toBe("ALREADY_DEPLOYED");
  await here.as("client", "faucet", ...fast);
  const { escrow } = await openEscrow(here.home, { chain: url, confirmations: 1 });
  const offer = await (await Operator.at(here, escrow)).offer();
  const funded = await here.as("client", "fund", offer.path, "--label", "Mine", ...fast);
  expect([funded.ledger, warningsOf(funded)]).toEqual([ledger, ["WINDOW_SHORT", "LABEL_UNUSED"]]);
  // The network's own depth is 3, and no block has followed.
  expect(await here.refused("client", "status", offer.id)).toBe("JOB_NOT_FOUND");

  const second = await here.as("admin", "deploy", "--again", "--token", ledger.token.address, ...fast);
  expect(second.ledger.contract).not.toBe(ledger.contract);
  expect((await here.as("client", "status", ...fast)).ledger).toEqual({ ...ledger, contract: second.ledger.contract });
  expect((await here.as("client", "status", offer.id, "--contract", ledger.contract, ...fast)).job.state).toBe("open");
});

test("a chain that is not a known test network is refused before anything is signed", async () => {
  const url = await anvil("--chain-id", "1");
  const here = await desk({ FIXBOND_CHAIN: url });
  expect(codeOf(await here.built("escrow", "deploy", "--wallet", "admin", "--json"))).toBe("CHAIN_NOT_ALLOWED");
  expect(await here.refused("client", "faucet", "--contract", wallets.agent.address)).toBe("CHAIN_NOT_ALLOWED");
  expect(await httpRpc(url)("eth_blockNumber")).toBe("0x0");
});

test("bad options are refused, and a value that may be a secret is not repeated", async () => {
  const here = await desk();
  const secret = "5e".repeat(32);
  const cases = [
    ["CHAIN_INVALID", "status", "--chain", `provider/${secret}`],
    ["WALLET_NAME_INVALID", "withdraw", "--wallet", secret],
    ["ADDRESS_INVALID", "revoke-key", secret],
    ["WALLET_NOT_FOUND", "withdraw"],
    ["NEEDS_CHAIN", "deploy", "--chain", "shadow"],
    ["USAGE", "status", "--confirmations", "0"],
    ["USAGE", "skip", "soon"],
    ["USAGE", "skip", "366d"],
    ["USAGE", "decide", secret],
    ["USAGE", "decide", "--post", "decision.json", "--reason", "Both."],
    ["USAGE", "submit", "-", "-"],
    ["REASON_INVALID", "decide", secret, "pay", "--reason", " \n"],
    ["REASON_INVALID", "decide", secret, "pay", "--reason", "x".repeat(10_001)],
    ["PERIOD_INVALID", "invoices", "--since", "01/02/2030"],
    ["PERIOD_INVALID", "invoices", "--since", "2030-02-30"],
    ["PERIOD_INVALID", "invoices", "--since", "2030-02-01", "--until", "2030-02-01"],
  ];
  for (const [code, ...args] of cases) {
    const ended = await here.run("escrow", ...args, "--json");
    expect(codeOf(ended), args.join(" ").slice(0, 80)).toBe(code);
    expect(ended.stdout + ended.stderr).not.toContain(secret);
  }
});
