import { z } from "zod";
import type { Routes } from "../route.js";
import { address, count, digest, instant, isolation, ledgerTime, money, pageOf, paging } from "../scalars.js";
import { trustView } from "../trust.js";

const serviceView = z.object({
  version: z.string(),
  url: z.string(),
  /** Pin it only after comparing it with one that you have from the operator by another way. */
  root: z.string(),
  developmentKeys: z.boolean(),
  /** The C2SP verifier keys of the journal's active witnesses. The signed key list vouches for them. */
  witnesses: z.array(z.string()),
  policy: digest,
  now: ledgerTime,
  ledger: z.object({
    kind: z.enum(["chain", "shadow"]),
    name: z.string(),
    chainId: count,
    contract: address,
    token: z.object({ address, symbol: z.string(), decimals: count }),
    /** Only the local chain's, and only for a caller with a token. An operator's own endpoint may hold an API key. */
    rpcUrl: z.string().nullable(),
  }),
  /** What every job gets at least, and all that a new job may demand now. */
  isolation: z.object({ minimum: isolation, offered: z.array(isolation) }),
  limits: z.object({
    uploadBytes: count,
    unpackedBytes: count,
    files: count,
    patchBytes: count,
    requestsPerMinute: count,
  }),
});
export type ServiceView = z.infer<typeof serviceView>;

/** A C2SP signed note, with any witnesses' cosignatures. */
const checkpoint = z.object({ size: count, note: z.string(), signedAt: instant });

const get = { method: "GET", roles: "public" } as const;

export const PUBLIC_ROUTES = {
  getService: { ...get, path: "/v1/service", summary: "Describe this service and its ledger", response: serviceView },
  getTrust: { ...get, path: "/v1/trust", summary: "Count verdicts, holds and overturns", response: trustView },
  readJournal: {
    ...get,
    path: "/v1/journal",
    summary: "Read the journal's entries, oldest first",
    query: z.object({
      /** An entry's index. */
      cursor: z
        .string()
        .regex(/^[0-9]{1,15}$/)
        .optional(),
      limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
    }),
    // `text` is canonical, and its UTF-8 bytes are the tree's leaf.
    response: pageOf(z.object({ index: count, text: z.string() })),
  },
  listCheckpoints: {
    ...get,
    path: "/v1/journal/checkpoints",
    summary: "List the signed checkpoints, largest first. The first covers the journal, but for its last few seconds",
    query: z.object(paging),
    response: pageOf(checkpoint),
  },
  useFaucet: {
    method: "POST",
    path: "/v1/faucet",
    summary: "Give your wallet test tokens and gas. Only the local chain has this",
    roles: ["client", "agent", "reviewer"],
    response: z.object({ tokens: money, gas: money }),
  },
  getKeys: {
    ...get,
    path: "/.well-known/fixbond-keys.json",
    summary: "Fetch the key list that the root signed",
    response: { media: "application/json" },
  },
  getHealth: { ...get, path: "/healthz", summary: "Whether the process runs", response: z.object({ ok: z.boolean() }) },
  getReadiness: {
    ...get,
    path: "/readyz",
    summary: "Whether its parts answer. 503 if one does not",
    response: z.object({ ok: z.boolean(), checks: z.record(z.string(), z.boolean()) }),
  },
  getMetrics: {
    method: "GET",
    path: "/metrics",
    summary: "Prometheus metrics",
    roles: "public",
    response: { media: "text/plain" },
  },
} as const satisfies Routes;
