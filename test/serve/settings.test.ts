import fc from "fast-check";
import { expect, test } from "vitest";
import { SETTING_NAMES, type SettingFlags } from "../../services/cli/serve/setting-names.js";
import { readSettings } from "../../services/cli/serve/settings.js";
import { Refusal } from "../../services/verdict/diagnostic.js";

function faultOf(flags: SettingFlags, env: NodeJS.ProcessEnv = {}): string {
  try {
    readSettings(flags, env);
    return "no fault";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.message;
  }
}

test("with no settings, it is a private service on loopback with the local chain and one worker", () => {
  expect(readSettings({}, { DATABASE_URL: " " })).toEqual({
    ...{ host: "127.0.0.1", port: 8420, chain: "local", workers: 1, sandbox: "bubblewrap", logLevel: "info" },
    ...{ workersBesideKeys: false, privateWebhooks: false, lease: 30, minIsolation: "bubblewrap" },
    ...{ challengeEvery: 7 * 86_400, challengeBudget: 3600 },
  });
});

test("a flag comes before its variable, and stray whitespace changes nothing", () => {
  const env = {
    FIXBOND_PORT: "1",
    FIXBOND_WORKERS: " 0\r",
    FIXBOND_PRIVATE_WEBHOOKS: "false",
    FIXBOND_TRUST_PROXY: "10.0.0.0/8, ::1",
    FIXBOND_PUBLIC_URL: "HTTPS://Fixbond.example:443/",
    FIXBOND_LEASE: "1m30s",
  };
  expect(readSettings({ port: "0", privateWebhooks: true }, env)).toMatchObject({
    ...{ port: 0, workers: 0, privateWebhooks: true, lease: 90 },
    ...{ trustProxy: ["10.0.0.0/8", "::1"], publicUrl: "https://fixbond.example" },
  });
});

test("a public URL may have a path", () => {
  expect(readSettings({ publicUrl: "https://example.org/fixbond/" }, {}).publicUrl).toBe("https://example.org/fixbond");
});

test("one refusal names every fault, and quotes no value", () => {
  const fault = faultOf({ host: "0.0.0.0", port: "80x" }, { REDIS_URL: "http://:hunter2@127.0.0.1" });
  expect(fault.split("\n")).toEqual([
    "3 settings are wrong:",
    "--port (FIXBOND_PORT) must be a whole number from 0 to 65535.",
    "--redis-url (REDIS_URL) must be a redis:// or rediss:// URL.",
    "--public-url (FIXBOND_PUBLIC_URL) is needed, because the host is not a loopback address.",
  ]);
});

test.each<SettingFlags>([
  { host: "example.org" },
  { port: "65536" },
  { publicUrl: "https://fixbond.example/?query" },
  { publicUrl: "https://user:password@fixbond.example" },
  { trustProxy: "0.0.0.0/0" },
  { trustProxy: "10.0.0.0/33" },
  { trustProxy: "true" },
  { chain: "mainnet" },
  { confirmations: "3" },
  { workers: "-1" },
  { minIsolation: "docker" },
  { sandbox: "container", minIsolation: "microvm" },
  { lease: "30" },
  { privateWebhooks: "perhaps" },
  { metricsReaders: "," },
])("%j is refused by name", (flags) => {
  expect(faultOf(flags)).toContain(SETTING_NAMES[Object.keys(flags)[0] as keyof SettingFlags][1]);
});

test("any text is either taken or refused", () => {
  const variables = fc.constantFrom(...Object.values(SETTING_NAMES).map(([, variable]) => variable));
  const values = fc.oneof(fc.string({ unit: "binary" }), fc.webUrl(), fc.ipV6(), fc.integer().map(String));
  const property = fc.property(fc.dictionary(variables, values, { maxKeys: 3 }), (env) => {
    expect(faultOf({}, env)).toMatch(/^no fault$|\((FIXBOND_\w+|\w+_URL)\) /);
  });
  fc.assert(property, { seed: 8420, numRuns: 300 });
});
