import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { hashMessage } from "viem/utils";
import { inject } from "vitest";
import { openLog } from "../../services/cli/serve/open-log.js";
import type { SettingFlags } from "../../services/cli/serve/setting-names.js";
import { readSettings } from "../../services/cli/serve/settings.js";
import { startService as start } from "../../services/cli/serve/start-service.js";
import { type Client, createClient } from "../../services/client/index.js";
import { issueOperatorToken } from "../../services/jobs/accounts/local-tokens.js";
import { catchUp } from "../../services/jobs/life/catch-up.js";
import { type RunningWorker, startWorker } from "../../services/jobs/worker/start-worker.js";
import type { Role } from "../../services/wire/scalars.js";
import { testWallet } from "./chain.js";
import { emptyDatabase } from "./database.js";

export interface ServiceOptions {
  readonly chain?: "shadow" | "local";
  /** A worker in this process. It has one by default. */
  readonly worker?: boolean;
  /** As on the command line of `fixbond serve`. */
  readonly flags?: SettingFlags;
  readonly home?: string;
}

export type TestService = Awaited<ReturnType<typeof startService>>;
export type Party = Awaited<ReturnType<typeof newParty>>;

/** A data folder with keys, a chain and a database of its own, which shares only the tests' Python caches. */
export function serviceHome(): string {
  const home = mkdtempSync(join(inject("home"), "service-"));
  for (const cache of ["environments", "compiled", "resolutions", "tools", "uv-cache"]) {
    mkdirSync(join(inject("home"), cache), { recursive: true });
    symlinkSync(join(inject("home"), cache), join(home, cache));
  }
  return home;
}

/** A new account with a token. A party has proved its wallet, a reviewer is on the roster, and the faucet was used. */
export async function newParty(url: string, operator: Client, role: Role, name = `${role}-${randomHex()}`) {
  await operator.createAccount({ body: { name, role } });
  const { token } = await operator.issueToken({ account: name });
  const [client, signer] = [createClient({ url, token }), testWallet(name)];
  const { address } = signer;
  if (role === "client" || role === "agent" || role === "reviewer") {
    const { message } = await client.getWalletChallenge({ body: { address } });
    await client.proveWallet({ body: { address, signature: await signer.signDigest(hashMessage(message).slice(2)) } });
    if (role === "reviewer") await operator.addReviewer({ body: { address } });
    if ((await client.getService()).ledger.rpcUrl !== null) await client.useFaucet();
  }
  return { name, token, address, signer, client };
}

/** The whole service in this process, on a fresh database. Call `stop` in `afterAll`. */
export async function startService({
  chain = "shadow",
  worker = true,
  flags,
  home = serviceHome(),
}: ServiceOptions = {}) {
  const database = await emptyDatabase();
  const given = { port: "0", workers: "0", rateLimit: "1000000", chain, databaseUrl: database.url, ...flags };
  const settings = readSettings(given, {});
  const logs: string[] = [];
  const log = openLog("debug", { write: (line) => void logs.push(line) });
  const [stopping, clock] = [new AbortController(), () => new Date()];
  let skipped = 0;
  const shadowClock = () => Date.now() / 1000 + skipped;
  const service = await start({ home, settings, log, clock, shadowClock, signal: stopping.signal });
  const { url, parts } = service;
  const { token: operatorToken } = await issueOperatorToken(parts);
  const operator = createClient({ url, token: operatorToken });
  const party = (role: Role, name?: string) => newParty(url, operator, role, name);
  const workers: RunningWorker[] = [];

  async function addWorker(): Promise<RunningWorker> {
    const [{ token }, queue] = [await party("worker"), { databaseUrl: parts.databaseUrl, redisUrl: settings.redisUrl }];
    const added = await startWorker({ home: inject("home"), serverUrl: url, token, queue, log });
    workers.push(added);
    return added;
  }

  if (worker) await addWorker();
  return {
    ...{ url, home, parts, operator, operatorToken, party, addWorker, logs },
    anonymous: createClient({ url }),
    /** Moves the ledger's clock ahead. The steps that fall due follow by themselves. */
    async skip(seconds: number): Promise<void> {
      skipped += seconds;
      await parts.local?.skipTime(seconds);
      await catchUp(parts);
    },
    async stop(): Promise<void> {
      await Promise.all(workers.map((one) => one.stop()));
      stopping.abort();
      await service.stop();
      await database.drop();
    },
  };
}

const randomHex = (): string => randomBytes(4).toString("hex");
