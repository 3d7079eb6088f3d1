import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openEscrow } from "../../services/cli/escrow/open-escrow.js";
import { createClient } from "../../services/client/index.js";
import { SHIPPED_POLICY } from "../../services/gate/policy/files/read-policy-folder.js";
import { KeyStore } from "../../services/signing/keys/key-store.js";
import { publishList } from "../../services/signing/keys/publish-list.js";
import { generateSecretKey, secretSigner } from "../../services/signing/signers/secret-signer.js";
import { serverPid } from "../../services/store/private-server/server-pid.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { MARKER, RIGHT } from "../gate/small-task.js";
import { fixbond } from "../support/command.js";
import { newParty, serviceHome } from "../support/service.js";
import { admittedTask, eventually, serveCommand } from "./served.js";

const postgresOf = (home: string) => serverPid({ path: join(home, "database/server") });

async function refusal(home: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const ended = await fixbond(["serve", "--port", "0", ...args], { env: { FIXBOND_HOME: home, ...env } });
  expect([ended.stdout, postgresOf(home)]).toEqual(["", undefined]);
  return `${ended.status} ${ended.stderr}`;
}

describe("a start that cannot work is refused before anything slow", () => {
  test("a taken port, and a database that is down", async () => {
    const [home, other] = [serviceHome(), createServer((socket) => socket.destroy()).listen(0, "127.0.0.1")];
    onTestFinished(() => void other.close());
    await once(other, "listening");
    const { port } = other.address() as AddressInfo;
    const [taken, down] = await Promise.all([
      refusal(home, ["--port", `${port}`]),
      refusal(home, [], { DATABASE_URL: `postgresql://fixbond:hunter2@127.0.0.1:${port}/fixbond` }),
    ]);
    expect(taken).toMatch(/^3 .*another program uses that port.*LISTEN_FAILED/);
    expect(down).toMatch(/^4 .*DATABASE_UNREACHABLE/);
    expect(down).not.toContain("hunter2");
    expect(existsSync(join(home, "database"))).toBe(false);
  });

  test("workers beside production keys, unless it is told to", async () => {
    const [home, list] = [serviceHome(), { serial: 1, development: false, keys: [] }];
    await KeyStore.locked(home, (store) => publishList(store, secretSigner(generateSecretKey()), list, new Date()));
    const [unasked, told] = await Promise.all([refusal(home, []), refusal(home, ["--workers-beside-keys"])]);
    expect(unasked).toMatch(/^3 .*WORKERS_BESIDE_KEYS/);
    expect(told).toMatch(/^4 .*NO_SIGNING_KEY/);
  });
});

test("from an empty folder it takes a job to its payout, through a failed start and SIGKILL of its database and itself", async () => {
  const home = serviceHome();
  const policy = join(home, "policy");
  cpSync(SHIPPED_POLICY, policy, { recursive: true });
  writeFileSync(join(policy, "payout.send.yaml"), "action: payout.send\n");
  expect(await refusal(home, ["--policy", policy])).toMatch(/^3 .*POLICY_UNSOUND/);

  // The lease is short, since the worker may die with one.
  const first = await serveCommand(home, ["--port", "0", "--lease", "4s"]);
  const { url, root } = first;
  const operator = createClient({ url, token: first.token! });
  process.kill(postgresOf(home)!, "SIGKILL");
  const [client, agent] = await Promise.all([
    newParty(url, operator, "client"),
    newParty(url, operator, "agent"),
    newParty(url, operator, "reviewer"),
  ]);
  expect(await (await fetch(`${url}/jobs`)).text()).toContain("<html");

  const body = { task: await admittedTask(client.client), bounty: "100", deposit: "5", disputeWindow: 2 };
  const { id: job, terms, signature } = await client.client.openJob({ body });
  const { rpcUrl, contract } = (await client.client.getService()).ledger;
  expect((await createClient({ url }).getService()).ledger.rpcUrl).toBeNull();
  const { escrow } = await openEscrow(serviceHome(), { chain: rpcUrl!, contract });
  await escrow.send(client.signer, { type: "fund", terms, signature }, randomUUID());
  await escrow.send(agent.signer, { type: "claim", job: terms }, randomUUID());
  const { patch } = await agent.client.submitPatch({ job, body: RIGHT });
  await escrow.send(agent.signer, { type: "submit", job: terms, patch }, randomUUID());
  expect(await first.end("SIGKILL")).toBe("SIGKILL");

  const second = await serveCommand(home, ["--port", new URL(url).port, "--lease", "4s"]);
  expect(second).toMatchObject({ url, root, token: null });
  const issued = fixbond(["serve", "token"], { env: { FIXBOND_HOME: home } });
  // Nothing moves the chain's clock: the window closes by itself.
  await eventually(async () => expect(await agent.client.getJob({ job })).toMatchObject({ state: "settled" }));
  expect(await agent.client.getBalances()).toMatchObject({ credit: "105" });
  const receipt = verifyReceipt(await agent.client.getReceipt({ job }), { root, keys: await operator.getKeys() });
  expect(receipt).toMatchObject({ valid: true, verdict: "PASS" });
  const token = (await issued).stdout.trim();
  expect(await createClient({ url, token }).getAccount()).toMatchObject({ name: "admin", role: "operator" });

  expect(await second.end("SIGTERM")).toBe(0);
  expect(second.log()).not.toMatch(/"level":"error"|is stopping[^]*"level":"warn"/);
  for (const secret of ["fxb_", MARKER, rpcUrl!]) expect(first.log() + second.log()).not.toContain(secret);
}, 600_000);
