import type { Client } from "../../client/index.js";
import type { Lease } from "../../wire/work.js";

const BEATS_PER_LEASE = 4;

/**
 * Sends heartbeats until `stop`. `unwanted` is aborted once the service says that it has no use for the work. Silence
 * aborts nothing, nor does a lapsed lease: the report will count all the same.
 */
export function keepLease(client: Client, lease: Lease, leaseSeconds: number): { unwanted: AbortSignal; stop(): void } {
  const unwanted = new AbortController();
  const milliseconds = Math.ceil(leaseSeconds * 1000);
  const timer = setInterval(() => {
    client.sendHeartbeat({ body: lease, signal: AbortSignal.timeout(milliseconds) }).then(
      ({ wanted }) => wanted || unwanted.abort(),
      () => undefined,
    );
  }, milliseconds / BEATS_PER_LEASE);
  return { unwanted: unwanted.signal, stop: () => clearInterval(timer) };
}
