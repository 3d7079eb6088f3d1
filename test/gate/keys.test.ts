import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { currentList } from "../../services/signing/keys/current-list.js";
import { KeyStore } from "../../services/signing/keys/key-store.js";
import { serviceAddresses } from "../../services/signing/keys/service-addresses.js";
import { DOOR, EXECUTOR, keyLeaks, reaching, SERVICE_KEYS } from "./key-leaks.js";

const SOURCES = new Map(
  ["services", "sandbox", "verifier-js"]
    .flatMap((top) => readdirSync(join(packageRoot, top), { recursive: true }).map((path) => `${top}/${path}`))
    .filter((path) => /\.[cm]?[jt]sx?$/.test(path))
    .map((path) => [path, readFileSync(join(packageRoot, path), "utf8")]),
);

test("every way to the receipt key, the settlement key and the wallet leads through the door and the executor", () => {
  expect(reaching(SOURCES, SERVICE_KEYS)).toContain("services/cli/main.ts");
  expect(reaching(SOURCES, SERVICE_KEYS, EXECUTOR)).toEqual([EXECUTOR]);
  expect(reaching(SOURCES, EXECUTOR, DOOR)).toEqual([DOOR]);
  expect(keyLeaks(SOURCES)).toEqual([]);
});

const KEYS = "../signing/keys";

test.each([
  [`import { openServiceKeys as open } from "${KEYS}/open-service-keys.js";`, `imports ${SERVICE_KEYS}`],
  [`const keys = await import("${KEYS}/open-service-keys.js");`, `imports ${SERVICE_KEYS}`],
  [`export * from "${KEYS}/key-file.js";`, "passes on services/signing/keys/key-file.ts"],
  [`import { KeyStore } from "${KEYS}/key-store.js"; export { KeyStore as Store };`, "passes on KeyStore"],
  [`import { signerOf as open } from "${KEYS}/key-file.js";`, "uses signerOf"],
  [
    `import { KeyStore } from "${KEYS}/key-store.js"; KeyStore.locked(h, (s) => read(s.walletPath));`,
    "uses walletPath",
  ],
  ['import { Executor } from "../gate/executor/executor.js";', `imports ${EXECUTOR}`],
  ["await import(name);", "imports a module that is chosen at run time"],
  ['read(home + "/keys/gas-wallet.key");', "names the wallet's file"],
])("the check fails on %s", (text, leak) => {
  const path = "services/cli/bypass.ts";
  expect(keyLeaks(new Map([...SOURCES, [path, text]]))).toContain(`${path} ${leak}`);
});

test("the walk finds a way round the executor, however long", () => {
  const detour = new Map([
    ...SOURCES,
    ["services/signing/first.ts", 'import "./keys/open-service-keys.js";'],
    ["services/cli/second.ts", 'import "../signing/first.js";'],
    ["services/cli/harmless.ts", 'import type { ServiceKeys } from "../signing/keys/open-service-keys.js";'],
  ]);
  const expected = [EXECUTOR, "services/signing/first.ts", "services/cli/second.ts"];
  expect(reaching(detour, SERVICE_KEYS, EXECUTOR)).toEqual(expected);
});

test("the key store, which others do reach, gives them none of the three", async () => {
  const home = mkdtempSync(join(inject("home"), "gate-"));
  await serviceAddresses(home, new Date());
  const { keys } = (await currentList(home, new Date())).list;
  await KeyStore.locked(home, async (store) => {
    const gated = [...keys.filter(({ role }) => role === "service" || role === "settlement"), await store.wallet()];
    expect(gated).toHaveLength(3);
    for (const key of gated) await expect(store.signer(key)).rejects.toThrow("Only the gate");
  });
});
