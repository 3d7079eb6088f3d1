import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { type Hex, keccak256, numberToHex, parseGwei, parseTransaction } from "viem";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { type ChainOptions, connectChain } from "../../services/escrow/chain/connect-chain.js";
import { deployEscrow } from "../../services/escrow/chain/deploy.js";
import { openChainEscrow } from "../../services/escrow/chain/open-chain-escrow.js";
import type { Escrow, Sent } from "../../services/escrow/escrow.js";
import { startAnvil } from "../../services/escrow/local/start-anvil.js";
import { fileOutbox } from "../../services/escrow/sender/file-outbox.js";
import type { Outbox } from "../../services/escrow/sender/outbox.js";
import { postgresOutbox } from "../../services/escrow/sender/postgres-outbox.js";
import { Sender, type SenderOptions } from "../../services/escrow/sender/sender.js";
import type { EvmSigner } from "../../services/signing/signers/signer.js";
import type { Store } from "../../services/store/open-store.js";
import { startTestChain, TEST_KEYS, type TestChain, testWallet, wallets } from "../support/chain.js";
import { freshDatabase } from "../support/database.js";
import { codeOf, eventsAfter, PlayedJob } from "./played-job.js";
import { type Proxy, startProxy } from "./proxy.js";

const { admin, client, stranger } = wallets;
const SEND = "eth_sendRawTransaction";
const POLL = "eth_getTransactionReceipt";
const folder = mkdtempSync(join(tmpdir(), "fixbond-faults-"));
let node: TestChain;
let store: Store;
let proxy: Proxy;
let count = 0;

beforeAll(async () => {
  store = await freshDatabase();
  node = await startTestChain({ outbox: postgresOutbox(store.db) });
});
afterAll(async () => {
  await Promise.all([node.stop(), store.close()]);
  rmSync(folder, { recursive: true });
});
beforeEach(async () => void (proxy = await startProxy(node.url)));
afterEach(async () => {
  proxy.close();
  await node.rpc("evm_setAutomine", [true]);
});

/** What a newly started process would have: nothing in common with an earlier one but the outbox's storage. */
async function open(options: ChainOptions & SenderOptions = {}, outbox = postgresOutbox(store.db)): Promise<Escrow> {
  const chain = await connectChain(proxy.url, { pollMs: 5, ...options });
  return openChainEscrow(chain, node.deployment, outbox, { replaceAfterMs: Infinity, ...options });
}

/** The contract takes a rotation any number of times, so only the client stands between it and a repeat. */
function rotation(): { key: string; send: (escrow: Escrow) => Promise<Sent>; effects: () => Promise<number> } {
  const key = testWallet(`key ${++count}`).address;
  return {
    key,
    send: (escrow) => escrow.send(admin, { type: "rotateKey", key }, key),
    effects: async () =>
      (await eventsAfter(node.escrow)).events.filter((one) => "key" in one && one.key === key).length,
  };
}

const mine = (blocks = 1): Promise<unknown> => node.rpc("anvil_mine", [blocks]);
const broadcasts = (): Hex[] =>
  proxy.calls.filter(({ method }) => method === SEND).map(({ params }) => params[0] as Hex);
const nonceOf = async ({ address }: EvmSigner): Promise<number> =>
  Number(await node.rpc("eth_getTransactionCount", [address, "latest"]));

/** Starts a call while the node mines nothing, and returns once the node has it. */
async function pooled<T>(start: () => Promise<T>): Promise<{ result: Promise<T>; settled: () => boolean }> {
  await node.rpc("evm_setAutomine", [false]);
  let settled = false;
  const result = start();
  result.finally(() => (settled = true)).catch(() => undefined);
  await proxy.seen(SEND);
  return { result, settled: () => settled };
}

describe("with tokens", () => {
  test("only the exact amount is ever approved, and a call that breaks a rule approves nothing", async () => {
    const escrow = await open();
    expect(await codeOf(new PlayedJob(escrow).fund(client, stranger))).toBe("NOT_SIGNED_BY_SERVICE");
    await expect(new PlayedJob(escrow, { client: stranger.address }).fund(stranger)).rejects.toThrow(
      "The wallet has too few tokens: it has 0 TEST, and this takes 100 TEST.",
    );
    expect(broadcasts()).toEqual([]);

    const bounties = ["30000000", "40000000", "50000000"];
    await Promise.all(bounties.map(async (bounty) => new PlayedJob(await open(), { bounty }).fund()));
    const sent = [...new Set(broadcasts())].map((raw) => parseTransaction(raw));
    const approved = sent.filter(({ to }) => to === escrow.ledger.token.address).map(({ data }) => data!.slice(-64));
    expect(approved.map((hex) => `${BigInt(`0x${hex}`)}`).sort()).toEqual(bounties);
  });

  test("a transaction that loses a race in the block is refused for the true reason, and its key stays free", async () => {
    const job = await new PlayedJob(node.escrow, { deposit: "0" }).reach("open");
    const escrow = await open();
    const { result } = await pooled(() => escrow.send(stranger, { type: "claim", job: job.terms }, "race"));
    await node.setTime((await job.read()).deadline!);
    expect(await codeOf(result)).toBe("TOO_LATE");
    await node.rpc("evm_setAutomine", [true]);
    expect((await escrow.send(stranger, { type: "settle", job: job.terms }, "race")).events[0]?.type).toBe("settled");
  });

  test("logs are read in ranges that shrink until the provider takes them", async () => {
    const job = await new PlayedJob(node.escrow).reach("open");
    await mine(40);
    proxy.meddle = ({ method, params }, forward) => {
      const range = params?.[0] as { fromBlock: string; toBlock: string };
      const tooWide = method === "eth_getLogs" && Number(range.toBlock) - Number(range.fromBlock) >= 7;
      return tooWide ? { error: { code: -32005, message: "block range is too wide" } } : forward();
    };
    expect((await (await open()).job(job.id))?.terms).toEqual(job.terms);
    expect(await eventsAfter(await open())).toEqual(await eventsAfter(node.escrow));

    proxy.meddle = ({ method }, forward) =>
      method === "eth_getLogs" ? { error: { code: 1, message: "no" } } : forward();
    expect(await codeOf((await open()).events())).toBe("RPC_REFUSED");
  });
});

describe("a reorganisation", () => {
  test("before the last confirmation hides the call from reads, and the call is sent again", async () => {
    const escrow = await open({ confirmations: 3 });
    const call = rotation();
    await mine(3);
    const { cursor } = await eventsAfter(escrow);
    const { result, settled } = await pooled(() => call.send(escrow));
    await mine(2);
    await proxy.seen(POLL, 3);
    expect([settled(), await call.effects()]).toEqual([false, 1]);
    expect((await escrow.keys()).settlementKey).not.toBe(call.key);
    expect((await eventsAfter(escrow, cursor)).events).toEqual([]);

    const again = proxy.seen(SEND);
    await node.rpc("anvil_reorg", [2, []]);
    expect(await call.effects()).toBe(0);
    await again;
    await mine(3);
    expect((await eventsAfter(escrow, cursor)).events).toEqual((await result).events);
    expect(await call.effects()).toBe(1);
  });

  test("deeper than the confirmations is reported to a reader, and a repeat of the call mends it", async () => {
    const call = rotation();
    await call.send(node.escrow);
    const { cursor } = await eventsAfter(node.escrow);
    await node.rpc("anvil_reorg", [1, []]);
    expect(await codeOf(node.escrow.events(cursor))).toBe("CHAIN_REORGANISED");
    expect(await call.effects()).toBe(0);
    await call.send(node.escrow);
    expect(await call.effects()).toBe(1);
  });

  test("that undoes a confirmed call does not leave the next one waiting for its nonce for ever", async () => {
    const [undone, next] = [rotation(), rotation()];
    await undone.send(node.escrow);
    await node.rpc("evm_setAutomine", [false]);
    expect(await codeOf(next.send(await open({ patienceMs: 0 })))).toBe("TRANSACTION_PENDING");
    await node.rpc("anvil_dropAllTransactions");
    await node.rpc("anvil_reorg", [1, []]);
    await node.rpc("evm_setAutomine", [true]);

    await (await open()).resume(admin);
    expect([await undone.effects(), await next.effects()]).toEqual([0, 1]);
    expect(await codeOf(undone.send(node.escrow))).toBe("TRANSACTION_DISPLACED");
    await undone.send(node.escrow);
    expect([await undone.effects(), await next.effects()]).toEqual([1, 1]);
  });
});

test("a dropped transaction is broadcast again", async () => {
  const [escrow, call] = [await open(), rotation()];
  const { result } = await pooled(() => call.send(escrow));
  const again = proxy.seen(SEND);
  await node.rpc("anvil_dropAllTransactions");
  await again;
  await mine();
  expect((await result).transaction).toBe(keccak256(broadcasts()[0]!));
  expect(await call.effects()).toBe(1);
});

test("an underpriced transaction is replaced at the same nonce, but never above the ceiling", async () => {
  const call = rotation();
  const feeCeiling = parseGwei("20");
  const stingy = await open({ replaceAfterMs: 0, patienceMs: 0, feeCeiling });
  await node.rpc("evm_setAutomine", [false]);
  await codeOf(call.send(await open({ patienceMs: 0 })));
  await node.rpc("anvil_setNextBlockBaseFeePerGas", [numberToHex(parseGwei("100"))]);
  await mine();
  expect(await codeOf(call.send(stingy))).toBe("TRANSACTION_PENDING");
  expect(parseTransaction(broadcasts().at(-1)!).maxFeePerGas).toBe(feeCeiling);
  await mine();
  expect(await call.effects()).toBe(0);

  proxy.meddle = ({ method }, forward) => (method === SEND ? forward().finally(mine) : forward());
  const { transaction } = await call.send(await open({ replaceAfterMs: 0 }));
  expect(transaction).toBe(keccak256(broadcasts().at(-1)!));
  expect(new Set(broadcasts().map((raw) => parseTransaction(raw).nonce)).size).toBe(1);
  expect(await call.effects()).toBe(1);
});

test("when the first form is mined after all, its replacement is not waited for", async () => {
  const call = rotation();
  await node.rpc("evm_setAutomine", [false]);
  await codeOf(call.send(await open({ patienceMs: 0 })));
  proxy.meddle = ({ method }, forward) => (method === SEND ? mine().then(forward) : forward());
  expect((await call.send(await open({ replaceAfterMs: 0 }))).transaction).toBe(keccak256(broadcasts()[0]!));
  expect(new Set(broadcasts()).size).toBeGreaterThan(1);
});

test("a nonce taken by another use of the wallet is reported, and the call can be made again", async () => {
  const [escrow, call] = [await open(), rotation()];
  proxy.meddle = async ({ method }, forward) => {
    if (method !== SEND) return forward();
    proxy.meddle = (_, forward) => forward();
    await rotation().send(await openChainEscrow(node.chain, node.deployment, fileOutbox(join(folder, "elsewhere"))));
    return forward();
  };
  expect(await codeOf(call.send(escrow))).toBe("TRANSACTION_DISPLACED");
  await call.send(escrow);
  expect(await call.effects()).toBe(1);
});

test("a node that hides a receipt for a while does not cause a second send", async () => {
  const [escrow, call] = [await open(), rotation()];
  proxy.meddle = ({ method }, forward) => (method === POLL ? { result: null } : forward());
  expect(await codeOf(call.send(escrow))).toBe("TRANSACTION_DISPLACED");
  proxy.meddle = (_, forward) => forward();
  expect((await call.send(escrow)).transaction).toBe(keccak256(broadcasts()[0]!));
  expect(await call.effects()).toBe(1);
});

test("an outage at any request, even one that swallows the answer to a broadcast, only delays a call", async () => {
  const [escrow, call] = [await open(), rotation()];
  const failures = ["cut", 503, 429, { error: { code: -32005, message: "Rate limit exceeded" } }] as const;
  let requests = 0;
  proxy.meddle = async ({ method }, forward) => {
    const answer = await forward();
    if (method === SEND) return broadcasts().length === 1 ? "cut" : answer;
    return requests++ % 2 === 0 ? failures[(requests >> 1) % 4]! : answer;
  };
  await call.send(escrow);
  expect(await call.effects()).toBe(1);
});

test.each([429, 502, 503, 504])("HTTP %i is an outage, even when a JSON-RPC error comes with it", async (status) => {
  const escrow = await open();
  proxy.meddle = () => {
    proxy.meddle = (_, forward) => forward();
    return { status, error: { code: -32011, message: "no backend is healthy" } };
  };
  expect(await escrow.keys()).toEqual(await node.escrow.keys());
});

describe.each<[string, () => Outbox, () => string]>([
  ["PostgreSQL", () => postgresOutbox(store.db), () => store.url],
  ["a file", () => fileOutbox(folder), () => folder],
])("with the outbox in %s", (_, outbox, storage) => {
  async function interrupt(call: ReturnType<typeof rotation>, delivered: boolean): Promise<void> {
    const ending = new AbortController();
    const escrow = await open({ signal: ending.signal }, outbox());
    proxy.meddle = async ({ method }, forward) => {
      if (method !== SEND) return forward();
      if (delivered) await forward();
      ending.abort();
      return "cut";
    };
    await expect(call.send(escrow)).rejects.toThrow(/abort/);
    proxy.meddle = (_, forward) => forward();
  }

  test.each([true, false])(
    "a repeat after a restart has one effect (first broadcast delivered: %s)",
    async (delivered) => {
      const [call, nonce] = [rotation(), await nonceOf(admin)];
      await interrupt(call, delivered);
      const sent = await call.send(await open({}, outbox()));
      expect(sent.transaction).toBe(keccak256(broadcasts()[0]!));
      expect(await call.send(await open({}, outbox()))).toEqual(sent);
      expect([await call.effects(), await nonceOf(admin)]).toEqual([1, nonce + 1]);
    },
  );

  test.each([
    ["while it holds the outbox's lock", "eth_getBalance", 0],
    ["as it broadcasts", SEND, 1],
  ])("a process that gets SIGKILL %s leaves a call that has one effect", async (_, moment, written) => {
    const [call, nonce] = [rotation(), await nonceOf(admin)];
    const args = ["test/escrow/rotator.ts", proxy.url, JSON.stringify(node.deployment), storage(), call.key];
    const child = spawn(process.execPath, ["--import", "tsx", ...args], { stdio: ["ignore", "ignore", "inherit"] });
    onTestFinished(() => void child.kill("SIGKILL"));
    proxy.meddle = ({ method }, forward) => (method === moment && child.kill("SIGKILL") ? "cut" : forward());
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    proxy.meddle = (_, forward) => forward();

    const escrow = await open({}, outbox());
    expect(await call.effects()).toBe(0);
    await escrow.resume(admin);
    expect(await call.effects()).toBe(written);
    expect((await call.send(escrow)).transaction).toBe(keccak256(broadcasts()[0]!));
    expect([await call.effects(), await nonceOf(admin)]).toEqual([1, nonce + 1]);
  });

  test("what was written but never broadcast is sent by `resume`, or ahead of the next call", async () => {
    const [first, second] = [rotation(), rotation()];
    await interrupt(first, false);
    expect(await first.effects()).toBe(0);
    await (await open({}, outbox())).resume(admin);
    await interrupt(second, false);
    await rotation().send(await open({}, outbox()));
    expect([await first.effects(), await second.effects()]).toEqual([1, 1]);
  });

  test("senders that share only the storage use each nonce once, and each key once", async () => {
    const [calls, nonce] = [[rotation(), rotation(), rotation()], await nonceOf(admin)] as const;
    await Promise.all([...calls, ...calls].map(async (call) => call.send(await open({}, outbox()))));
    expect(await Promise.all(calls.map((call) => call.effects()))).toEqual([1, 1, 1]);
    expect(await nonceOf(admin)).toBe(nonce + 3);
  });
});

test("nothing is broadcast without gas, or when the outbox cannot be read", async () => {
  const job = { type: "withdraw", account: client.address } as const;
  expect(await codeOf((await open()).send(testWallet("poor"), job, "poor"))).toBe("NO_GAS");
  const damaged = mkdtempSync(join(folder, "damaged-"));
  writeFileSync(join(damaged, `${node.chain.identity}-${admin.address}.json`), "{");
  expect(await codeOf(rotation().send(await open({}, fileOutbox(damaged))))).toBe("OUTBOX_UNREADABLE");
  expect(broadcasts()).toEqual([]);
});

test("no error shows the API key in an RPC URL", async () => {
  const url = `${proxy.url.replace("//", "//user:SECRET-password@")}/v3/SECRET-in-path?key=SECRET-in-query`;
  const echo = { error: { code: -32000, message: "bad key SECRET-in-path SECRET-in-query SECRET-password" } };
  const failures = [
    ["cut", "CHAIN_UNREACHABLE"],
    [502, "CHAIN_UNREACHABLE"],
    [200, "CHAIN_UNREACHABLE"],
    [401, "RPC_ACCESS_DENIED"],
    [echo, "RPC_REFUSED"],
  ] as const;
  for (const [answer, code] of failures) {
    proxy.meddle = () => answer;
    const error = await connectChain(url, { outageMs: 0 }).catch((error) => error);
    expect(error.code).toBe(code);
    expect(inspect(error, { depth: null })).not.toContain("SECRET");
  }
  const error = await connectChain("wss:/SECRET").catch((error) => error);
  expect([error.diagnostic.code, inspect(error).includes("SECRET")]).toEqual(["RPC_URL_INVALID", false]);
});

test("a chain with real money is refused at the first request, and so is an address that is no escrow", async () => {
  const mainnet = await startAnvil(["--chain-id", "1"]);
  onTestFinished(mainnet.stop);
  expect(await codeOf(connectChain(mainnet.url))).toBe("CHAIN_NOT_ALLOWED");
  const outbox = fileOutbox(folder);
  for (const contract of [stranger.address, node.escrow.ledger.token.address]) {
    expect(await codeOf(openChainEscrow(node.chain, { ...node.deployment, contract }, outbox))).toBe("NOT_AN_ESCROW");
  }
  expect(await codeOf(openChainEscrow(node.chain, { ...node.deployment, chainId: 84532 }, outbox))).toBe("WRONG_CHAIN");
});

test("on a node with Sepolia's chain id, a deployment waits for three blocks and happens once", async () => {
  const anvil = await startAnvil(["--chain-id", "11155111", "--block-time", "0.05"]);
  onTestFinished(anvil.stop);
  const chain = await connectChain(anvil.url, { pollMs: 20 });
  await chain.request("anvil_setBalance" as never, [admin.address, "0xffffffffffffffff"] as never);
  const deploy = () => deployEscrow(new Sender(chain, admin, fileOutbox(folder)), TEST_KEYS, "first");
  const deployment = await deploy();
  expect((await chain.block("latest")).number).toBeGreaterThanOrEqual(deployment.block + 2);
  expect(await deploy()).toEqual(deployment);
  const escrow = await openChainEscrow(chain, deployment, fileOutbox(folder));
  expect(escrow.ledger).toMatchObject({ name: "Sepolia", token: { symbol: "TEST", decimals: 6 } });
  expect(await escrow.keys()).toEqual(TEST_KEYS);
});
