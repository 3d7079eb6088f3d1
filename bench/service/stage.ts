import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openHome } from "../../services/cli/home.js";
import { Closers } from "../../services/cli/serve/closers.js";
import { createClient } from "../../services/client/index.js";
import type { Database } from "../../services/store/database.js";
import { openStore } from "../../services/store/open-store.js";
import { writeArchive } from "../../services/verdict/archive/write-archive.js";
import { startRedis } from "../../test/support/redis.js";
import { exampleFiles } from "./example.js";
import { Market } from "./market.js";
import { type Running, startCommand } from "./start-command.js";

const CACHES = ["environments", "compiled", "resolutions", "tools", "uv-cache"];

/** A service in shadow mode, with its queue on Redis and no worker. */
export interface Stage {
  readonly service: Running;
  readonly url: string;
  readonly db: Database;
  readonly market: Market;
  /** The example, screened. */
  readonly task: Awaited<ReturnType<Market["postTask"]>>;
  /** Runs a worker on each of the cores for as long as the work takes. Undefined stands for any core. */
  withWorkers<T>(cores: readonly (number | undefined)[], work: () => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export async function openStage(): Promise<Stage> {
  const closers = new Closers();
  const close = (): Promise<void> => closers.close(console.error);
  try {
    const home = emptyHome();
    closers.add(() => rmSync(home, { recursive: true, force: true }));
    const redis = await startRedis();
    closers.add(() => redis.stop());
    const env = { FIXBOND_HOME: home, REDIS_URL: redis.url };
    const flags = ["--chain", "shadow", "--port", "0", "--workers", "0", "--rate-limit", "1000000000", "--json"];
    const service = startCommand(["serve", ...flags], { env });
    closers.add(() => service.stop());
    const { url, token } = JSON.parse(await service.firstLine) as { url: string; token: string };
    const { db } = closers.keep(await openStore(home, undefined));

    const market = new Market(url, createClient({ url, token }));
    await market.party("reviewer");
    const workerEnv = { ...env, FIXBOND_TOKEN: (await market.party("worker")).token };
    const withWorkers: Stage["withWorkers"] = (cores, work) => {
      const workers = cores.map((core) => startCommand(["worker", "--server", url], { env: workerEnv, core }));
      return work().finally(() => Promise.all(workers.map((worker) => worker.stop())));
    };
    const task = await withWorkers([undefined], async () =>
      market.postTask(await writeArchive(exampleFiles(), "task")),
    );
    return { service, url, db, market, task, withWorkers, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** It shares only the user's Python caches, so that nothing is downloaded twice. */
function emptyHome(): string {
  const home = mkdtempSync(join(tmpdir(), "fixbond-bench-"));
  for (const cache of CACHES) {
    mkdirSync(join(openHome(), cache), { recursive: true });
    symlinkSync(join(openHome(), cache), join(home, cache));
  }
  return home;
}
