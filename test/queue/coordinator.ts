import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import { pino } from "pino";
import { inject, onTestFinished, vi } from "vitest";
import { buildApp } from "../../services/api/build-app.js";
import { workerHandlers } from "../../services/api/handlers/worker-handlers.js";
import { createClient } from "../../services/client/index.js";
import { createAccount } from "../../services/jobs/accounts/accounts.js";
import { issueToken } from "../../services/jobs/accounts/tokens.js";
import type { FleetSettings } from "../../services/jobs/fleet/offered-isolation.js";
import { openNotifications } from "../../services/jobs/notifications.js";
import { openQueue } from "../../services/jobs/queue/open-queue.js";
import { queueDuties } from "../../services/jobs/queue/queue-duties.js";
import { runDuties } from "../../services/jobs/run-duties.js";
import type { Role } from "../../services/wire/scalars.js";
import type { World } from "../gate/world.js";

export const until = <T>(check: () => T | Promise<T>): Promise<T> =>
  vi.waitFor(check, { timeout: 120_000, interval: 25 });

/** The part of the service that workers meet, for the running test. No duty runs before `runDuties`. */
export async function coordinator(world: World, settings: FleetSettings & { leaseSeconds: number; redisUrl?: string }) {
  const { db, gate, home, journal } = world;
  const { rows } = await sql<{ name: string }>`select current_database() as name`.execute(db);
  const databaseUrl = inject("databaseServer").url.replace("/postgres?", `/${rows[0]!.name}?`);
  await db.deleteFrom("work").execute();
  const logs: string[] = [];
  const log = pino({ level: "debug" }, { write: (line) => void logs.push(line) });
  const parts = { db, gate, home, journal, log, clock: () => new Date() };
  const queueSettings = { databaseUrl, redisUrl: settings.redisUrl };
  const queue = await openQueue(queueSettings);
  const duties = queueDuties(parts, queue, settings);
  const listen = async (port: number) => {
    const app = await buildApp({ ...parts, handlers: workerHandlers(parts, settings) });
    return { app, url: await app.listen({ host: "127.0.0.1", port }) };
  };
  let server = await listen(0);
  const { url } = server;
  onTestFinished(async () => void (await Promise.all([server.app.close(), queue.close()])));

  return {
    ...{ url, log, logs, queueSettings },
    rows: () => db.selectFrom("work").selectAll().execute(),
    round: (name: string) => duties.find((duty) => duty.name === name)!.round(new AbortController().signal),
    runDuties(): void {
      const notifications = openNotifications(databaseUrl, log);
      const running = runDuties({ ...parts, notifications }, duties);
      onTestFinished(() => running.stop().then(notifications.close));
    },
    stopApi: () => server.app.close(),
    startApi: async () => void (server = await listen(Number(new URL(url).port))),
    async account(role: Role = "worker") {
      const { name } = await createAccount(parts, { name: `${role}-${randomUUID()}`, role });
      const { token } = await issueToken(parts, name);
      return { name, token, client: createClient({ url, token, retry: { retries: 0 } }) };
    },
  };
}
