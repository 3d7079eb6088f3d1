import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Budget } from "../../services/api/requests/budget.js";
import { shareLookups } from "../../services/jobs/share-lookups.js";
import { signMessage } from "../../services/jobs/webhooks/sign-message.js";
import { checkTarget } from "../../services/jobs/webhooks/target-guard.js";
import type { Refusal } from "../../services/verdict/diagnostic.js";

const SEEDED = { seed: 6, numRuns: 200 };

// The guard is given its resolver and opens no connection, so these addresses are only text.
describe("the guard of webhook targets", () => {
  const judge = (url: string, resolved: string[] = [], allowPrivate = false) =>
    checkTarget(url, { allowPrivate, resolve: async () => resolved }).then(
      ({ addresses }) => addresses,
      (refusal: Refusal) => refusal.diagnostic.code,
    );

  test("refuses each special range, written out or behind a name", async () => {
    const v4 = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.31.255.255 192.0.0.8 192.0.2.1 192.88.99.1
      192.168.0.1 198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255`;
    const v6 = `:: ::1 ::7f00:1 ::ffff:7f00:1 ::ffff:1.2.3.4 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1
      2001:db8::1 2002:a00:1:: 3fff::1 5f00::1 fd00::1 fe80::1 fec0::1 ff02::1`;
    for (const address of `${v4} ${v6}`.split(/\s+/)) {
      const url = `https://${address.includes(":") ? `[${address}]` : address}/`;
      expect(await judge(url), address).toBe("WEBHOOK_TARGET_PRIVATE");
      expect(await judge("https://hooks.test", ["1.2.3.4", address]), address).toBe("WEBHOOK_TARGET_PRIVATE");
      expect(await judge(url, [], true), address).toHaveLength(1);
    }
  });

  test("refuses a private address in any spelling, whatever a resolver would say of it", async () => {
    const base = fc.constantFrom(
      (n: number) => `${n}`,
      (n: number) => `0x${n.toString(16)}`,
      (n: number) => `0${n.toString(8)}`,
    );
    const spelling = fc.tuple(fc.constantFrom(10, 127), fc.nat(2 ** 24 - 1), base, fc.nat(2), fc.constantFrom("", "."));
    const property = fc.asyncProperty(spelling, async ([net, host, write, form, end]) => {
      const parts = [[net * 2 ** 24 + host], [net, host], [net, host >> 16, (host >> 8) & 255, host & 255]][form]!;
      expect(await judge(`http://${parts.map(write).join(".")}${end}/`, ["1.2.3.4"])).toBe("WEBHOOK_TARGET_PRIVATE");
    });
    await fc.assert(property, SEEDED);
    for (const host of ["LOCALHOST", "a.localhost.", "①②⑦。0。0。1", "%31%32%37.0.0.1"]) {
      expect(await judge(`http://${host}/`, ["1.2.3.4"]), host).toBe("WEBHOOK_TARGET_PRIVATE");
    }
  });

  test("takes public addresses, and only plain http and https", async () => {
    expect(await judge(" https://hooks.test:8443/a?b\n", ["172.32.0.1", "2a00::1"])).toEqual(["172.32.0.1", "2a00::1"]);
    expect(await judge("https://hooks.test")).toBe("WEBHOOK_HOST_UNRESOLVED");
    for (const url of ["", "hooks.test/a", "file:///a", "ftp://hooks.test", "https://a:b@hooks.test"]) {
      expect(await judge(url, ["1.2.3.4"], true), url).toBe("WEBHOOK_URL_INVALID");
    }
  });
});

test("a signature matches the test vector of Standard Webhooks", () => {
  const message = { id: "msg_p5jXN8AQM9LWM0D4loKWxJek", body: '{"test": 2432232314}' };
  const headers = signMessage(
    ["whsec", "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"].join("_"),
    message,
    new Date(1614265330_900),
  );
  expect(headers["webhook-signature"]).toBe("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
});

test("a budget is never overdrawn, and serves every claim in the end", async () => {
  const claims = fc.array(
    fc.record({ holder: fc.constantFrom("a", "b", "c"), amount: fc.integer({ min: 1, max: 12 }) }),
  );
  const property = fc.asyncProperty(fc.scheduler(), claims, async (scheduler, wanted) => {
    const budget = new Budget({ total: 10, perHolder: 5, patienceMs: 60_000 });
    const held = new Set<(typeof wanted)[number]>();
    const within = (room: number, some: typeof wanted) =>
      some.length === 1 || some.reduce((sum, { amount }) => sum + amount, 0) <= room;
    const uses = wanted.map(async (claim) => {
      const giveBack = await budget.take(claim.holder, claim.amount, new AbortController().signal);
      const all = [...held.add(claim)];
      expect([
        within(10, all),
        within(
          5,
          all.filter(({ holder }) => holder === claim.holder),
        ),
      ]).toEqual([true, true]);
      await scheduler.schedule(Promise.resolve());
      held.delete(claim);
      giveBack();
    });
    await scheduler.waitFor(Promise.all(uses));
  });
  await fc.assert(property, SEEDED);
});

test("look-ups share a query, but never one that began before them, nor wait for one that hangs", async () => {
  const queries: string[][] = [];
  const lookUp = shareLookups(async (keys) => {
    const query = queries.push(keys);
    if (query === 1) await new Promise(() => undefined);
    return new Map(keys.map((key) => [key, query]));
  });
  void lookUp("a");
  await new Promise(setImmediate);
  expect(await Promise.all([lookUp("a"), lookUp("b"), lookUp("a")])).toEqual([2, 2, 2]);
  expect(queries).toEqual([["a"], ["a", "b"]]);
});
