import { sql } from "kysely";
import pg from "pg";
import type { Logger } from "pino";
import type { Database } from "../store/database.js";
import { describeFault } from "./describe-fault.js";

const RECONNECT_MS = 500;
const TIMEOUT_MS = 10_000;

/** Called with no payload when notifications may have been missed: read the records again. */
export type Listener = (payload?: string) => void;

/** Hints that something changed. The records are the truth, so whoever listens also polls. */
export interface Notifications {
  /** Returns the way to stop listening. The listener is first called, with no payload, once the channel is heard. */
  on(channel: string, listener: Listener): () => void;
}

/** Inside a transaction, it is sent when that commits. */
export async function notify(db: Database, channel: string, payload = ""): Promise<void> {
  await sql`select pg_notify(${channel}, ${payload})`.execute(db);
}

/** One connection, outside the pool, that is made again whenever it is lost. */
export function openNotifications(url: string, log: Logger): Notifications & { close(): Promise<void> } {
  const channels = new Map<string, { readonly listeners: Set<Listener>; heard: boolean }>();
  let current: { readonly client: pg.Client; queue: Promise<unknown> } | undefined;
  let retry: NodeJS.Timeout | undefined;

  const call = (listener: Listener, payload?: string): void => {
    try {
      listener(payload);
    } catch (error) {
      log.error({ fault: describeFault(error) }, "A listener failed");
    }
  };
  const tell = (channel: string, payload?: string): void => {
    for (const listener of [...(channels.get(channel)?.listeners ?? [])]) call(listener, payload);
  };
  const lose = (client: pg.Client): void => {
    if (current?.client !== client) return;
    current = undefined;
    for (const state of channels.values()) state.heard = false;
    client.end().catch(() => undefined);
    retry = setTimeout(connect, RECONNECT_MS);
  };
  const listen = (channel: string): void => {
    if (!current) return;
    const { client, queue } = current;
    current.queue = queue
      .then(async () => {
        await client.query(`listen ${client.escapeIdentifier(channel)}`);
        const state = channels.get(channel);
        if (state) state.heard = true;
        tell(channel);
      })
      .catch(() => lose(client));
  };
  function connect(): void {
    const timeouts = { connectionTimeoutMillis: TIMEOUT_MS, keepAliveInitialDelayMillis: TIMEOUT_MS };
    const client = new pg.Client({ connectionString: url.trim(), keepAlive: true, ...timeouts });
    client.on("error", () => lose(client)).on("end", () => lose(client));
    client.on("notification", ({ channel, payload }) => tell(channel, payload ?? ""));
    current = { client, queue: client.connect().catch(() => lose(client)) };
    for (const channel of channels.keys()) listen(channel);
  }

  connect();
  return {
    on(channel, listener) {
      const known = channels.get(channel);
      const state = known ?? { listeners: new Set(), heard: false };
      const own: Listener = (payload) => listener(payload);
      channels.set(channel, state);
      state.listeners.add(own);
      if (!known) listen(channel);
      else if (state.heard) queueMicrotask(() => state.listeners.has(own) && call(own));
      return () => void state.listeners.delete(own);
    },
    async close() {
      clearTimeout(retry);
      const last = current;
      current = undefined;
      await last?.client.end().catch(() => undefined);
    },
  };
}
