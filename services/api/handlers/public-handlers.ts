import { z } from "zod";
import { packageVersion } from "../../../sandbox/package-root.js";
import { LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import { COSIGNATURE } from "../../../verifier-js/journal/signed-note.js";
import { formatVerifierKey } from "../../../verifier-js/journal/verifier-key.js";
import type { LocalChain } from "../../escrow/local/open-local-chain.js";
import type { Caller } from "../../jobs/caller.js";
import { decodeCursor, toPage } from "../../jobs/cursor.js";
import { type FleetSettings, offeredIsolation } from "../../jobs/fleet/offered-isolation.js";
import type { Metrics } from "../../jobs/metrics/open-metrics.js";
import type { Parts } from "../../jobs/parts.js";
import { ledgerName, readCursor } from "../../jobs/records/ledger-cursor.js";
import { rememberFor } from "../../jobs/remember-for.js";
import type { Readiness } from "../../jobs/status/readiness.js";
import type { KeyStatus } from "../../jobs/status/watch-keys.js";
import { countTrust } from "../../jobs/trust/count-trust.js";
import { useFaucet } from "../../jobs/upkeep/faucet.js";
import { listCheckpoints } from "../../journal/list-checkpoints.js";
import { readPage } from "../../journal/read-entries.js";
import { journalSize } from "../../journal/tree/stored-tree.js";
import { witnessAddresses } from "../../journal/witnessing/witness-addresses.js";
import { currentList } from "../../signing/keys/current-list.js";
import { ARCHIVE_LIMITS } from "../../verdict/archive/limits.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { PUBLIC_ROUTES } from "../../wire/routes/public-routes.js";
import type { Handlers } from "../handlers.js";
import type { Limits } from "../limits.js";

const TRUST_FRESH_MS = 2000;

export interface PublicOptions extends FleetSettings {
  readonly limits: Limits;
  readonly local: LocalChain | undefined;
  readonly keys: () => Promise<KeyStatus>;
  readonly readiness: () => Promise<Readiness>;
  readonly metrics: Metrics;
  /** The accounts that may read them besides operators, or `*` for anyone. */
  readonly metricsReaders: readonly string[];
}

export function publicHandlers(parts: Parts, options: PublicOptions): Handlers<typeof PUBLIC_ROUTES> {
  const { db, escrow, gate, clock } = parts;
  const { limits, local, keys } = options;
  // From the records, so that it answers while the ledger does not. They have no time until it has first been read.
  const ledgerTime = async (): Promise<number> =>
    (await readCursor(db, ledgerName(escrow.ledger))).time || escrow.now();
  return {
    async getService({ caller, publicUrl }) {
      const [{ root, list }, now, offered] = await Promise.all([keys(), ledgerTime(), offeredIsolation(db, options)]);
      return {
        ...{ version: packageVersion, url: publicUrl, root, developmentKeys: list.development },
        witnesses: witnessAddresses(list).map((witness) => formatVerifierKey(witness, COSIGNATURE)),
        policy: gate.policy(),
        now,
        // Whoever has the local chain's URL can move its clock.
        ledger: { ...escrow.ledger, rpcUrl: (caller && local?.url) ?? null },
        isolation: { minimum: options.minIsolation ?? LEAST_ISOLATION, offered },
        limits: { ...ARCHIVE_LIMITS, ...limits },
      };
    },
    getTrust: rememberFor(TRUST_FRESH_MS, clock, () => countTrust(db, clock())),
    async readJournal({ query }) {
      const items = await readPage(db, Number(query.cursor ?? 0), query.limit);
      const next = (items.at(-1)?.index ?? Infinity) + 1;
      return { items, next: next < (await journalSize(db)) ? `${next}` : null };
    },
    async listCheckpoints({ query: { cursor, limit } }) {
      const below = cursor === undefined ? Number.MAX_SAFE_INTEGER : decodeCursor(cursor, z.int());
      const listed = await listCheckpoints(db, below, limit + 1);
      return toPage(
        listed,
        limit,
        ({ size }) => size,
        (one) => ({ ...one, signedAt: one.signedAt.toISOString() }),
      );
    },
    useFaucet: ({ caller }) => useFaucet(parts, local, caller),
    // Read afresh: it must name whichever key signed the checkpoint or receipt that the caller has just fetched.
    async getKeys() {
      return { content: `${JSON.stringify((await currentList(parts.home, clock())).envelope, null, 2)}\n` };
    },
    getHealth: () => Promise.resolve({ ok: true }),
    getReadiness: options.readiness,
    async getMetrics({ caller }) {
      requireReader(options.metricsReaders, caller);
      return { content: await options.metrics.render() };
    },
  };
}

function requireReader(readers: readonly string[], caller: Caller | undefined): void {
  if (readers.includes("*") || (caller && (caller.role === "operator" || readers.includes(caller.name)))) return;
  const hint = "Send the token of an operator, or of an account that --metrics-readers names.";
  throw new Refusal(caller ? "ROLE_FORBIDDEN" : "TOKEN_MISSING", "This service's metrics are not public.", { hint });
}
