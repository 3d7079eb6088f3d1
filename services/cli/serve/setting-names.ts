/** Each setting's flag, environment variable and help. settings.ts has their values. */
export const SETTING_NAMES = {
  host: ["--host <address>", "FIXBOND_HOST", "the address to listen on (default: 127.0.0.1)"],
  port: ["--port <n>", "FIXBOND_PORT", "the port to listen on; 0 picks a free one (default: 8420)"],
  publicUrl: ["--public-url <url>", "FIXBOND_PUBLIC_URL", "where users reach the service; needed beyond loopback"],
  trustProxy: ["--trust-proxy <addresses>", "FIXBOND_TRUST_PROXY", "proxies whose X-Forwarded-For is believed"],
  chain: ["--chain <chain>", "FIXBOND_CHAIN", "local, shadow, or an RPC URL (default: local)"],
  contract: ["--contract <address>", "FIXBOND_CONTRACT", "the escrow (default: the last deployed)"],
  fromBlock: ["--from-block <n>", "FIXBOND_FROM_BLOCK", "the block of its deployment"],
  confirmations: ["--confirmations <n>", "FIXBOND_CONFIRMATIONS", "blocks to wait for (default: the network's)"],
  databaseUrl: ["--database-url <url>", "DATABASE_URL", "a PostgreSQL database (default: a private one)"],
  redisUrl: ["--redis-url <url>", "REDIS_URL", "a Redis for the queue (default: the queue is in PostgreSQL)"],
  workers: ["--workers <n>", "FIXBOND_WORKERS", "worker processes on this host; 0 for none (default: 1)"],
  workersBesideKeys: ["--workers-beside-keys", "FIXBOND_WORKERS_BESIDE_KEYS", "run them beside production keys"],
  sandbox: ["--sandbox <name>", "FIXBOND_SANDBOX", "what isolates their code (default: the minimum)"],
  minIsolation: [
    "--min-isolation <name>",
    "FIXBOND_MIN_ISOLATION",
    "the weakest sandbox that any worker may have (default: bubblewrap)",
  ],
  lease: ["--lease <time>", "FIXBOND_LEASE", "how long a silent worker keeps its work (default: 30s)"],
  challengeEvery: [
    "--challenge-every <time>",
    "FIXBOND_CHALLENGE_EVERY",
    "the time between challenge passes, or never (default: 7d)",
  ],
  challengeBudget: [
    "--challenge-budget <time>",
    "FIXBOND_CHALLENGE_BUDGET",
    "the workers' time for one pass (default: 1h)",
  ],
  policy: ["--policy <dir>", "FIXBOND_POLICY", "the policy's folder, which is watched (default: fixbond's own)"],
  witnesses: ["--witnesses <pairs>", "FIXBOND_WITNESSES", "NAME=URL for each witness of the journal"],
  rateLimit: ["--rate-limit <n>", "FIXBOND_RATE_LIMIT", "requests a minute for each account or address"],
  privateWebhooks: ["--private-webhooks", "FIXBOND_PRIVATE_WEBHOOKS", "let webhooks go to private addresses"],
  metricsReaders: ["--metrics-readers <names>", "FIXBOND_METRICS_READERS", "accounts that may read /metrics, or *"],
  logLevel: ["--log-level <level>", "FIXBOND_LOG_LEVEL", "debug, info, warn, error or silent (default: info)"],
} as const satisfies Record<string, readonly [flag: string, variable: string, help: string]>;

export type SettingName = keyof typeof SETTING_NAMES;

/** As the command line gave them. */
export type SettingFlags = Partial<Record<SettingName, string | true>>;
