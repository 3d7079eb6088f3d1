import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectChain } from "../../services/escrow/chain/connect-chain.js";
import { openChainEscrow } from "../../services/escrow/chain/open-chain-escrow.js";
import { httpRpc } from "../../services/escrow/chain/rpc.js";
import type { Escrow } from "../../services/escrow/escrow.js";
import { type LocalChain, openLocalChain } from "../../services/escrow/local/open-local-chain.js";
import { fileOutbox } from "../../services/escrow/sender/file-outbox.js";
import { TEST_KEYS, wallets } from "../support/chain.js";
import { codeOf, eventsAfter, PlayedJob } from "./played-job.js";

const { client, stranger } = wallets;
const patiently = { timeout: 60_000, interval: 100 };

function newHome(): string {
  const home = mkdtempSync(join(tmpdir(), "fixbond-chain-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

async function open(home: string): Promise<{ local: LocalChain; escrow: Escrow }> {
  const local = await openLocalChain(home, () => TEST_KEYS);
  onTestFinished(() => local.close());
  return { local, escrow: await openChainEscrow(local.chain, local.deployment, fileOutbox(join(home, "outbox"))) };
}

async function fundJob(local: LocalChain, escrow: Escrow): Promise<PlayedJob> {
  await local.giveGas(client.address);
  await local.giveTokens(client.address, 250_000_000n);
  return new PlayedJob(escrow).reach("open");
}

test("a restart keeps the URL, the blocks, the logs and the balances, and drops a half-written line", async () => {
  const home = newHome();
  const first = await open(home);
  const job = await fundJob(first.local, first.escrow);
  const before = await eventsAfter(first.escrow);
  await first.local.close();
  appendFileSync(join(home, "chain/history.jsonl"), '{"kind":"blo');

  const { local, escrow } = await open(home);
  expect(local.deployment).toEqual(first.local.deployment);
  expect(new URL(local.url).pathname).toBe(new URL(first.local.url).pathname);
  expect(await eventsAfter(escrow)).toEqual(before);
  expect(await escrow.job(job.id)).toMatchObject({ state: "open", terms: job.terms });
  expect((await escrow.balances(client.address)).tokens).toBe("150000000");
  await escrow.send(client, { type: "cancel", job: job.id }, "cancel");
  await local.close();
  expect((await (await open(home)).escrow.job(job.id))?.state).toBe("settled");
});

test("when the hosting process is killed, a guest takes over with nothing lost", async () => {
  const home = newHome();
  const host = spawn(process.execPath, ["--import", "tsx", "test/escrow/opener.ts", home], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void host.kill("SIGKILL"));
  const [line] = await once(host.stdout, "data");
  const { local, escrow } = await open(home);
  expect(local.url).toBe(`${line}`.trim());
  const job = await fundJob(local, escrow);
  const before = await eventsAfter(escrow);
  const tether = readFileSync(`/proc/${host.pid}/task/${host.pid}/children`, "utf8").trim().split(" ");
  const anvils = tether.flatMap((pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim().split(" "));
  expect(anvils.filter(isAnvil)).toHaveLength(1);

  host.kill("SIGKILL");
  await once(host, "exit");
  expect(await eventsAfter(escrow)).toEqual(before);
  expect((await job.cancel()).events[0]?.type).toBe("cancelled");
  await expect.poll(() => anvils.filter(isAnvil), patiently).toEqual([]);
});

test("when anvil itself is killed, the host starts it again with nothing lost", async () => {
  const { local, escrow } = await open(newHome());
  const job = await fundJob(local, escrow);
  const childrenOf = (pid: string | number): string[] =>
    readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  const anvils = childrenOf(process.pid).flatMap(childrenOf).filter(isAnvil);
  expect(anvils).toHaveLength(1);
  process.kill(Number(anvils[0]), "SIGKILL");
  expect((await job.cancel()).events[0]?.type).toBe("cancelled");
});

test("commands that start together share one chain and one deployment", async () => {
  const home = newHome();
  const all = await Promise.all([open(home), open(home), open(home)]);
  expect(new Set(all.map(({ local }) => `${local.url} ${local.deployment.contract}`)).size).toBe(1);
  await Promise.all(all.map(({ local }) => local.giveTokens(client.address, 5n)));
  for (const { local, escrow } of all) {
    expect((await escrow.balances(client.address)).tokens).toBe("15");
    await local.close();
  }
});

test("the clock runs while nothing is mined, can be moved ahead, and does not go back at a restart", async () => {
  const home = newHome();
  const { local, escrow } = await open(home);
  await fundJob(local, escrow);
  await local.giveGas(stranger.address);
  const job = await new PlayedJob(escrow, { claimWindow: 1 }).reach("open");
  const { deadline } = await job.read();
  const { number } = await local.chain.block("latest");
  await expect.poll(() => escrow.now(), patiently).toBeGreaterThanOrEqual(deadline!);
  expect((await local.chain.block("latest")).number).toBe(number);
  await job.settle();

  await local.skipTime(86_400);
  await local.close();
  expect(await (await open(home)).escrow.now()).toBeGreaterThanOrEqual(deadline! + 86_400);
});

test("its URL serves other programs, but not anvil's own methods, nor anyone without the path", async () => {
  const { local } = await open(newHome());
  expect((await connectChain(local.url)).identity).toBe(local.chain.identity);
  await expect(httpRpc(local.url)("anvil_setBalance", [client.address, "0x1"])).rejects.toThrow("does not offer");
  await expect(httpRpc(local.url)("eth_sendRawTransaction", ["0x00"])).rejects.toThrow(/decode/i);
  await expect(httpRpc(new URL(local.url).origin)("eth_chainId")).rejects.toThrow("HTTP 404");
});

test("a damaged history is named by its line, and left as it is", async () => {
  const home = newHome();
  await (await open(home)).local.close();
  const path = join(home, "chain/history.jsonl");
  const lines = readFileSync(path, "utf8").split("\n");
  for (const damaged of [lines.with(2, "{"), lines.toSpliced(2, 1)].map((changed) => changed.join("\n"))) {
    writeFileSync(path, damaged);
    await expect(open(home)).rejects.toThrow(`Line 3 of ${path}`);
    expect(await codeOf(open(home))).toBe("LOCAL_CHAIN_DAMAGED");
    expect(readFileSync(path, "utf8")).toBe(damaged);
  }
});

function isAnvil(pid: string): boolean {
  try {
    return /^\d+ \(anvil\) [^Z]/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
