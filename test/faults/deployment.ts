import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import type { Closers } from "../../services/cli/serve/closers.js";
import { createClient } from "../../services/client/index.js";
import { takeTurns } from "../../services/escrow/in-turn.js";
import { serviceAddresses } from "../../services/signing/keys/service-addresses.js";
import { connect } from "../../services/store/connect.js";
import { joinPrivateServer } from "../../services/store/private-server/private-server.js";
import { serverPid } from "../../services/store/private-server/server-pid.js";
import { startProxy } from "../escrow/proxy.js";
import { descendantsOf } from "../serve/served.js";
import { START_TIME, startTestChain } from "../support/chain.js";
import { fixbond } from "../support/command.js";
import { startRedis } from "../support/redis.js";
import { newParty, serviceHome } from "../support/service.js";
import { launch, type Onlooker, type Running } from "./processes.js";

export type Deployment = Awaited<ReturnType<typeof deploy>>;

/** The built service and two workers, on a PostgreSQL, a Redis and a chain that nothing else uses. */
export async function deploy(closers: Closers, onlooker: Onlooker) {
  const home = serviceHome();
  const { settlement, wallet } = await serviceAddresses(home, new Date());
  const [postgres, redis, chain] = await Promise.all([
    startPostgres(closers),
    startRedis().then((started) => (closers.add(started.stop), started)),
    startTestChain({ settlementKey: settlement }).then((started) => (closers.add(started.stop), started)),
  ]);
  await chain.endow(wallet);
  const proxy = closers.keep(await startProxy(chain.url));
  const db = connect(postgres.url);
  closers.add(() => db.destroy());

  const env = { FIXBOND_HOME: home, DATABASE_URL: postgres.url, REDIS_URL: redis.url, FIXBOND_CHAIN: proxy.url };
  const flags = `--contract ${chain.deployment.contract} --workers 0 --lease 3s --private-webhooks --rate-limit 1000000`;
  const restartable = (start: () => Promise<Running>) => {
    let running: Running | undefined;
    closers.add(() => running?.kill());
    return { start: async () => (running = await start()), kill: async () => running?.kill() };
  };
  let port = "0";
  const api = restartable(() => launch(["serve", "--port", port, ...flags.split(" ")], env, onlooker));
  const [{ ready }, token] = await Promise.all([
    api.start(),
    fixbond(["serve", "token"], { env }).then(({ stdout }) => stdout.trim()),
  ]);
  const url = ready.url as string;
  port = new URL(url).port;
  const operator = createClient({ url, token });

  async function addWorker() {
    const { name, token } = await newParty(url, operator, "worker");
    const own = { FIXBOND_HOME: inject("home"), REDIS_URL: redis.url, FIXBOND_TOKEN: token };
    const worker = restartable(() => launch(["worker", "--server", url], own, onlooker));
    await worker.start();
    return { name, ...worker };
  }

  const inTurn = takeTurns();
  let time = START_TIME;
  return {
    ...{ url, env, operator, db, api, postgres, redis, chain, proxy },
    workers: await Promise.all([addWorker(), addWorker()]),
    /** The chain's clock stands still but for this, so no window closes because the machine is slow. */
    skip: (seconds: number) => inTurn("clock", () => chain.setTime((time += seconds))),
  };
}

/** The service gets only its URL, so it cannot start it again as it would a private one. */
async function startPostgres(closers: Closers) {
  const home = mkdtempSync(join(inject("home"), "postgres-"));
  const server = await joinPrivateServer(home);
  closers.add(server.leave);
  await server.ensureRunning();
  return {
    url: server.url,
    start: server.ensureRunning,
    kill(): void {
      const first = serverPid({ path: join(home, "database/server") })!;
      for (const pid of [first, ...descendantsOf(first)]) {
        try {
          process.kill(pid, "SIGKILL");
        } catch (error) {
          if (pid === first) throw error;
        }
      }
    },
  };
}
