import { existsSync, mkdirSync, mkdtempSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { describe, expect, inject, test } from "vitest";
import { parse } from "yaml";
import { buildOnce } from "../../sandbox/build-once.js";
import { packageRoot } from "../../sandbox/package-root.js";
import { pruneCaches } from "../../sandbox/prune-caches.js";
import { registerWorker } from "../../services/cli/commands/worker.js";
import { SETTING_NAMES } from "../../services/cli/serve/setting-names.js";
import { readSettings as readServeSettings } from "../../services/cli/serve/settings.js";
import { readSettings, type WorkerOptions } from "../../services/cli/worker/read-settings.js";
import { nameFailure } from "../../services/jobs/worker/name-failure.js";
import { fixbond } from "../support/command.js";

const OPTIONS: WorkerOptions = {
  server: "https://fixbond.example",
  concurrency: "1",
  grace: 60,
  sandbox: "bubblewrap",
};
const ENV = { REDIS_URL: "redis://:sesame@queue.example", FIXBOND_TOKEN: "sesame" };
const folder = (): string => mkdtempSync(join(inject("home"), "worker-command-"));

describe("a worker's settings", () => {
  test.each([
    [{ server: " " }, {}, "SERVER_MISSING"],
    [{ server: "fixbond.example:8420" }, {}, "SERVER_URL_INVALID"],
    [{ server: "https://me:sesame@fixbond.example" }, {}, "SERVER_URL_INVALID"],
    [{ server: "http://fixbond.example" }, {}, "SERVER_NOT_HTTPS"],
    [{ server: "http://127.0.0.1.example" }, {}, "SERVER_NOT_HTTPS"],
    [{ server: "http://localhost.example" }, {}, "SERVER_NOT_HTTPS"],
    [{ concurrency: "0" }, {}, "CONCURRENCY_INVALID"],
    [{ concurrency: "1e1" }, {}, "CONCURRENCY_INVALID"],
    [{ tokenFile: "sesame" }, {}, "TOKEN_FILE_INVALID"],
    [{}, { FIXBOND_TOKEN: "" }, "TOKEN_MISSING"],
    [{}, { FIXBOND_TOKEN: "Bearer sesame" }, "TOKEN_MALFORMED"],
    [{}, { REDIS_URL: "" }, "REDIS_URL_MISSING"],
    [{}, { REDIS_URL: "postgresql://:sesame@queue.example" }, "REDIS_URL_INVALID"],
    [{}, { REDIS_URL: "redis://:sesame%@queue.example" }, "REDIS_URL_INVALID"],
    [{}, { REDIS_URL: "redis://:1/sesame@queue.example" }, "REDIS_URL_INVALID"],
  ])("%j with %j are refused as %s, without the secret", async (options, env, code) => {
    const { diagnostic } = await readSettings({ ...OPTIONS, ...options }, { ...ENV, ...env }).catch((error) => error);
    expect(diagnostic.code).toBe(code);
    expect(JSON.stringify(diagnostic)).not.toContain("sesame");
  });

  test.each(["http://localhost:8420/", "http://127.0.0.2/", "http://[::1]:8420/"])("take %s", async (server) => {
    expect(await readSettings({ ...OPTIONS, server: ` ${server}\r\n` }, ENV)).toMatchObject({ serverUrl: server });
  });

  test.each(["utf8", "utf16le"] as const)("take a token file as Windows saves it in %s", async (encoding) => {
    const tokenFile = join(folder(), "token");
    writeFileSync(tokenFile, "\ufefffrom-the-file \r\n", encoding);
    expect(await readSettings({ ...OPTIONS, tokenFile }, ENV)).toMatchObject({ token: "from-the-file" });
  });
});

test("a failure is logged without its message", () => {
  const named = nameFailure(new TypeError("test_secret\n    at test_secret"));
  expect(named).toEqual({ code: "TypeError", at: expect.stringContaining("worker-command.test.ts") });
});

describe("pruning", () => {
  const DAY_MS = 86_400_000;

  function homeWith(ages: Record<string, number>): string {
    const home = folder();
    for (const [name, days] of Object.entries(ages)) {
      mkdirSync(join(home, name), { recursive: true });
      writeFileSync(join(home, name, "content"), "");
      utimesSync(join(home, name), 0, new Date(Date.now() - days * DAY_MS));
    }
    return home;
  }

  test("deletes only the caches that have gone unused", async () => {
    const stale = ["environments/left", "environments/old", "compiled/old"];
    const ages = { "environments/old": 9, "environments/left.draft": 9, "compiled/old": 9 };
    const kept = { "environments/new": 6, "environments/used": 9, "environments/busy.draft": 0, "keys/old": 9 };
    const home = homeWith({ ...ages, ...kept });
    await buildOnce(join(home, "environments/used"), () => Promise.reject(new Error("It is built already.")));
    const present = (): string[] =>
      Object.keys({ ...ages, ...kept }).filter((name) => existsSync(join(home, name, "content")));

    expect(await pruneCaches({ home, before: new Date(Date.now() - 7 * DAY_MS), dryRun: true })).toEqual(stale);
    expect(present()).toHaveLength(7);
    const { stdout } = await fixbond(["worker", "prune", "--unused-for", "7d", "--json"], {
      env: { FIXBOND_HOME: home },
    });
    expect(JSON.parse(stdout)).toEqual({ pruned: stale, dryRun: false });
    expect(present()).toEqual(Object.keys(kept));
  });

  test("refuses an age at which a cache may be in use", async () => {
    const { status, stderr } = await fixbond(["worker", "prune", "--unused-for", "23h"], {
      env: { FIXBOND_HOME: folder() },
    });
    expect([status, stderr]).toEqual([3, expect.stringContaining("PRUNE_TOO_SOON")]);
  });
});

describe("docker-compose.yml", () => {
  const filled = readFileSync(join(packageRoot, "docker-compose.yml"), "utf8")
    .replace(/\$\{\w+:-([^}]+)\}/g, "$1")
    .replace(/\$\{(\w+_(PASSWORD|TOKEN)):[?-][^}]*\}/g, "value-of-$1")
    .replace(/\$\{\w+:-\}/g, '""');
  const { services } = parse(filled, { merge: true });
  const { serve, worker, postgres } = services;

  test("gives serve only settings that it takes, and no worker beside its keys", () => {
    const known: string[] = Object.values(SETTING_NAMES).map(([, variable]) => variable);
    expect(Object.keys(serve.environment).filter((name) => !known.includes(name))).toEqual([]);
    expect(readServeSettings({}, serve.environment)).toMatchObject({ workers: 0, port: 8420 });
  });

  test("gives a worker settings that it takes, and reads each", async () => {
    const program = new Command().exitOverride();
    registerWorker(program);
    const command = program.commands[0]!.action(() => undefined);
    program.parse(worker.command, { from: "user" });
    const read = (env: NodeJS.ProcessEnv) => {
      const fromEnv = command.options.flatMap((one) =>
        one.envVar && env[one.envVar] ? [[one.attributeName(), env[one.envVar]]] : [],
      );
      return readSettings({ ...command.opts(), ...Object.fromEntries(fromEnv) }, env);
    };
    const queue = { redisUrl: serve.environment.REDIS_URL };
    expect(await read(worker.environment)).toMatchObject({ serverUrl: "http://serve:8420/", queue });
    for (const [name, value] of Object.entries(worker.environment)) {
      // One that is empty by default may be left out, but may not be nonsense.
      await expect(read({ ...worker.environment, [name]: value ? undefined : "nonsense" })).rejects.toThrow();
    }
  });

  test("gives a worker no way to the database or the keys, and nobody privileges", () => {
    expect(JSON.stringify(worker)).not.toContain("POSTGRES_PASSWORD");
    expect(worker.networks.filter((name: string) => postgres.networks.includes(name))).toEqual([]);
    expect(worker.volumes.filter((volume: string) => volume.includes(":"))).toEqual([]);
    expect(filled).not.toMatch(/privileged|cap_add|seccomp.unconfined/);
    const profile = JSON.parse(readFileSync(join(packageRoot, /seccomp=(\S+)/.exec(filled)![1]!), "utf8"));
    expect(profile.syscalls.flatMap(({ names }: { names: string[] }) => names)).toContain("bpf");
  });
});
