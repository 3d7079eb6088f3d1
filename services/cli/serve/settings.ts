import { isIP } from "node:net";
import { z } from "zod";
import { ISOLATIONS, LEAST_ISOLATION, meetsIsolation } from "../../../verifier-js/format/isolation.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { strengthBudget } from "../../verdict/strength/budget.js";
import { accountName, address } from "../../wire/scalars.js";
import { SETTING_NAMES, type SettingFlags, type SettingName } from "./setting-names.js";
import * as value from "./setting-values.js";

const text = (fits: (given: string) => boolean, message: string): z.ZodString => z.string().refine(fits, message);
const passes = (schema: z.ZodType) => (given: string) => schema.safeParse(given).success;

const schema = z.object({
  host: text((host) => host === "localhost" || isIP(host) !== 0, "must be an IP address or localhost")
    .transform((host) => (host === "localhost" ? "127.0.0.1" : host))
    .default("127.0.0.1"),
  port: value.wholeNumber(0, 65_535).default(8420),
  publicUrl: text(value.isBaseUrl, "must be an http:// or https:// URL with no query or password")
    .transform((url) => new URL(url).href.replace(/\/+$/, ""))
    .optional(),
  trustProxy: value.listOf(value.isNetwork, "must list IP addresses or networks, such as 10.0.0.0/8").optional(),
  chain: text(
    (chain) => ["local", "shadow"].includes(chain) || value.isUrl(chain, /^https?:\/\//i),
    "must be local, shadow, or an http:// or https:// RPC URL",
  ).default("local"),
  contract: text(passes(address), "must be 0x and 40 hex digits").optional(),
  fromBlock: value.wholeNumber(0, 10 ** 14).optional(),
  confirmations: value.wholeNumber(1, 10_000).optional(),
  databaseUrl: text((url) => /^postgres(ql)?:\/\//.test(url), "must be a postgresql:// URL").optional(),
  redisUrl: text((url) => value.isUrl(url, /^rediss?:\/\//), "must be a redis:// or rediss:// URL").optional(),
  workers: value.wholeNumber(0, 64).default(1),
  workersBesideKeys: value.yesOrNo.default(false),
  sandbox: value.oneOf(ISOLATIONS).default(LEAST_ISOLATION),
  minIsolation: value.oneOf(ISOLATIONS).default(LEAST_ISOLATION),
  lease: value.duration("2s", "1h").default(30),
  challengeEvery: value.durationOrNever("10s", "365d").default(7 * 86_400),
  challengeBudget: value.duration("1s", "7d").default(3600),
  policy: z.string().optional(),
  witnesses: z.string().optional(),
  rateLimit: value.wholeNumber(1, 10 ** 9).optional(),
  privateWebhooks: value.yesOrNo.default(false),
  metricsReaders: value
    .listOf((name) => name === "*" || passes(accountName)(name), "must list accounts' names, or be *")
    .optional(),
  logLevel: value.oneOf(["debug", "info", "warn", "error", "silent"]).default("info"),
} satisfies Record<SettingName, z.ZodType>);

export type Settings = Readonly<z.output<typeof schema>>;

type Given = Partial<Record<SettingName, string>>;

/** A flag comes before its variable, and an empty value counts as none. One refusal names every fault. */
export function readSettings(flags: SettingFlags, env: NodeJS.ProcessEnv): Settings {
  // The workers read this one themselves, and would fail each screening on a bad value.
  strengthBudget({}, env);
  const given: Given = {};
  for (const name of Object.keys(SETTING_NAMES) as SettingName[]) {
    const trimmed = String(flags[name] ?? env[SETTING_NAMES[name][1]] ?? "").trim();
    if (trimmed !== "") given[name] = trimmed;
  }
  const parsed = schema.safeParse({ sandbox: minimumOf(given), ...given });
  const faults = [
    ...(parsed.error?.issues ?? []).map(({ path, message }) => `${nameOf(path[0] as SettingName)} ${message}.`),
    ...conflicts(given),
  ];
  if (parsed.success && faults.length === 0) return parsed.data;
  const message =
    faults.length === 1 ? faults.join("") : [`${faults.length} settings are wrong:`, ...faults].join("\n");
  throw new Refusal("SETTINGS_INVALID", message, { hint: "`fixbond serve --help` describes each setting." });
}

const minimumOf = ({ minIsolation }: Given): (typeof ISOLATIONS)[number] =>
  ISOLATIONS.find((name) => name === minIsolation) ?? LEAST_ISOLATION;

function conflicts(given: Given): string[] {
  const { host, publicUrl, chain = "local", confirmations } = given;
  const sandbox = ISOLATIONS.find((name) => name === given.sandbox);
  const found = [];
  if (host !== undefined && isIP(host) !== 0 && !value.isLoopback(host) && publicUrl === undefined) {
    found.push(`${nameOf("publicUrl")} is needed, because the host is not a loopback address.`);
  }
  if (confirmations !== undefined && ["local", "shadow"].includes(chain)) {
    found.push(`${nameOf("confirmations")} applies only to a chain at an RPC URL.`);
  }
  if (sandbox !== undefined && !meetsIsolation(sandbox, minimumOf(given))) {
    found.push(`${nameOf("sandbox")} is weaker than ${nameOf("minIsolation")}.`);
  }
  return found;
}

function nameOf(name: SettingName): string {
  const [flag, variable] = SETTING_NAMES[name];
  return `${flag.replace(/ .*/, "")} (${variable})`;
}
