import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Redis } from "ioredis";
import { storedText } from "../gate/stored-text.js";
import { startRedis } from "../support/redis.js";
import { type Party, serviceHome, startService } from "../support/service.js";
import { type Report, startHeldWorker } from "./held-worker.js";
import type { Who } from "./plots.js";

const ROLES = {
  ...{ owner: "client", otherClient: "client", agent: "agent", invitee: "agent", otherAgent: "agent" },
  ...{ reviewer: "reviewer", otherReviewer: "reviewer", operator: "operator", worker: "worker" },
} as const;

export type World = Awaited<ReturnType<typeof openWorld>>;

/** The service on Redis, with an account for each caller, and an ear on everything that leaves it. */
export async function openWorld() {
  const redis = await startRedis();
  // Every command, which is more than a dump would hold.
  const [monitor, redisCommands] = [await new Redis(redis.url, { lazyConnect: true }).monitor(), new Set<string>()];
  monitor.on("monitor", (_, words: string[]) => words.forEach((word) => redisCommands.add(word)));

  const webhooks: { who: Who; headers: string; body: string }[] = [];
  const target = createServer(async (request, response) => {
    webhooks.push({
      who: request.url!.slice(1) as Who,
      headers: request.rawHeaders.join("\n"),
      body: await text(request),
    });
    response.end();
  }).listen(0, "127.0.0.1");
  await once(target, "listening");

  const flags = { redisUrl: redis.url, privateWebhooks: "true", lease: "1h" };
  const service = await startService({ worker: false, flags });
  const [cast, hooks] = [{} as Record<keyof typeof ROLES, Party>, {} as Record<Who, string>];
  for (const [who, role] of Object.entries(ROLES) as [keyof typeof ROLES, Parameters<typeof service.party>[0]][]) {
    cast[who] = await service.party(role);
    const url = `http://127.0.0.1:${(target.address() as AddressInfo).port}/${who}`;
    if (role !== "worker") hooks[who] = (await cast[who].client.createWebhook({ body: { url } })).id;
  }
  await service.party("client", "spare");

  const [workerHome, workerLogs, reports] = [serviceHome(), [] as string[], new Map<string, Report>()];
  const { token: workerToken } = await service.party("worker", "at-work");
  const queue = { databaseUrl: service.parts.databaseUrl, redisUrl: redis.url };
  const settings = { home: workerHome, serverUrl: service.url, token: workerToken, queue, logs: workerLogs, reports };
  const workers: Awaited<ReturnType<typeof startHeldWorker>>[] = [];

  return {
    ...{ service, cast, webhooks, redisCommands, workerLogs, workerToken, reports },
    ownersWebhook: hooks.owner,
    spareToken: (await service.operator.issueToken({ account: "spare" })).id,
    async startWorker() {
      workers.push(await startHeldWorker(settings));
      return workers.at(-1)!;
    },
    /** Every table, and every file of the service's and the worker's data folders. */
    stored: () => storedText(service.parts.db, service.home, workerHome),
    async close() {
      await Promise.all(workers.map((worker) => worker.finish()));
      await service.stop();
      target.close().closeAllConnections();
      monitor.disconnect();
      await redis.stop();
    },
  };
}
