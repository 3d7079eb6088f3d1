import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../services/client/index.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { RIGHT } from "../gate/small-task.js";
import { command, fixbond } from "../support/command.js";
import { emptyDatabase } from "../support/database.js";
import { newParty, serviceHome } from "../support/service.js";
import { admittedTask, eventually, serveCommand } from "./served.js";

/** Follows docs/keys.md. Resolves to the root. */
async function installProductionKeys(host: string): Promise<string> {
  const offline = serviceHome();
  async function keys(home: string, ...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await fixbond(["keys", ...args], { env: { FIXBOND_HOME: home } });
    expect(status, stderr).toBe(0);
    return stdout.trim();
  }
  const [passphrase, list] = [join(offline, "passphrase"), join(host, "keys.json")];
  writeFileSync(passphrase, "seven purple ladders lean north\n");
  const withRoot = ["--root-file", join(offline, "root.key"), "--passphrase-file", passphrase];
  await keys(offline, "init", ...withRoot);
  for (const role of ["service", "settlement", "journal"]) {
    const name = role === "journal" ? ["--name", "example.org/journal"] : [];
    await keys(
      offline,
      "issue",
      "--role",
      role,
      "--key",
      await keys(host, "new", "--role", role),
      ...name,
      ...withRoot,
    );
  }
  const root = await keys(offline, "root");
  writeFileSync(list, await keys(offline, "export"));
  await keys(host, "install", list, "--root", root);
  return root;
}

/** An HTTPS server on loopback, with a certificate for `localhost` alone that it signed itself. */
async function receiver() {
  const folder = serviceHome();
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  const newKey = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", key];
  expect((await command("openssl", ["req", "-x509", ...newKey, ...subject, "-out", certificate])).status).toBe(0);
  const heard: { path: string | undefined; body: string }[] = [];
  const server = createServer(
    { key: readFileSync(key), cert: readFileSync(certificate) },
    async (request, response) => {
      heard.push({ path: request.url, body: await text(request) });
      response.end();
    },
  ).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return { certificate, heard, port: (server.address() as AddressInfo).port };
}

test("two servers with production keys share a job, one outlives the other, and webhooks go by checked HTTPS", async () => {
  const [home, otherHome] = [serviceHome(), serviceHome()];
  const [root, database, hook] = await Promise.all([installProductionKeys(home), emptyDatabase(), receiver()]);
  onTestFinished(database.drop);
  const env = { DATABASE_URL: database.url, NODE_EXTRA_CA_CERTS: hook.certificate };
  const args = ["--port", "0", "--chain", "shadow", "--private-webhooks"];
  const refused = await fixbond(["serve", ...args], { env: { ...env, FIXBOND_HOME: home } });
  expect(refused).toMatchObject({ status: 3, stderr: expect.stringContaining("WORKERS_BESIDE_KEYS") });

  const first = await serveCommand(home, [...args, "--workers-beside-keys"], env);
  cpSync(join(home, "keys"), join(otherHome, "keys"), { recursive: true });
  const second = await serveCommand(otherHome, [...args, "--workers", "0"], env);
  expect([first.root, second.root, second.token]).toEqual([root, root, null]);
  const operator = createClient({ url: second.url, token: first.token! });
  const [{ client }, { client: agent }] = await Promise.all([
    newParty(second.url, operator, "client"),
    newParty(first.url, operator, "agent"),
    newParty(second.url, operator, "reviewer"),
  ]);
  await client.createWebhook({ body: { url: `https://localhost:${hook.port}/named` } });
  const misnamed = await client.createWebhook({ body: { url: `https://127.0.0.1:${hook.port}/misnamed` } });

  const body = { task: await admittedTask(client), bounty: "100", disputeWindow: 10 };
  const { id: job } = await client.openJob({ body });
  await client.fundJob({ job });
  await agent.claimJob({ job });
  await agent.submitPatch({ job, body: RIGHT });
  for await (const event of client.followJob({ job })) if (event.type === "signing") break;
  expect(await first.end("SIGKILL")).toBe("SIGKILL");

  await eventually(async () => expect(await client.getJob({ job })).toMatchObject({ outcome: "pay" }));
  const receipt = verifyReceipt(await client.getReceipt({ job }), { root });
  expect(receipt).toMatchObject({ valid: true, verdict: "PASS", development: false });
  expect((await client.getTimeline({ job })).items.map(({ type }) => type).join(" ")).toBe(
    "created funded claimed submitted queued running signing judged settled",
  );
  await eventually(() => expect(hook.heard.map(({ body }) => body).join()).toContain("settled"));
  await eventually(async () => {
    const { items } = await client.listDeliveries({ webhook: misnamed.id });
    expect(items.some(({ attempts }) => attempts > 0)).toBe(true);
  });
  expect(new Set(hook.heard.map(({ path }) => path))).toEqual(new Set(["/named"]));
}, 1_200_000);
