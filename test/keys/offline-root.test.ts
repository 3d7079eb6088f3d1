import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { issueLocalReceipt } from "../../services/signing/issue-local-receipt.js";
import { createRoot, installList } from "../../services/signing/keys/adopt-root.js";
import { changeList } from "../../services/signing/keys/change-list.js";
import { currentList } from "../../services/signing/keys/current-list.js";
import { decryptRoot, encryptRoot } from "../../services/signing/keys/root-file.js";
import { generateSecretKey, secretSigner } from "../../services/signing/signers/secret-signer.js";
import { keyList, ROOT, strangerKey } from "../../vectors/generator/keys.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { judgementOf } from "../receipt/judgement.js";
import { workspace } from "../receipt/workspace.js";

const PASSPHRASE = "seven purple caf\u00e9 ladders";
const refusal = (code: string) => ({ diagnostic: { code } });
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000);

test("a host signs, rotates and learns of a revocation without ever seeing the root's secret", async () => {
  const [offline, host] = [workspace(), workspace()];
  const printed: string[] = [];
  const keys = (machine: typeof host, ...args: string[]) => {
    const { status, stdout, stderr } = machine.fixbond(["keys", ...args], `${PASSPHRASE}\r\n`);
    expect(status, stderr).toBe(0);
    printed.push(stdout, stderr);
    return stdout.trim();
  };
  const withRoot = (...args: string[]) => keys(offline, ...args, "--root-file", "root.key", "--passphrase-file", "-");
  const carryList = () => keys(host, "install", host.save("keys.json", keys(offline, "export")), "--root", root);
  const sign = async (now?: Date) => (await issueLocalReceipt(host.home, judgementOf(), now)).text;
  const check = (receipt: string) =>
    verifyReceipt(receipt, { root, keys: readFileSync(join(host.folder, "keys.json")) });

  withRoot("init");
  const root = keys(offline, "root");
  expect(statSync(join(offline.folder, "root.key")).mode & 0o777).toBe(0o600);
  withRoot("issue", "--key", keys(host, "new"));
  carryList();
  const first = await sign();
  expect(check(first)).toMatchObject({ valid: true, development: false });

  withRoot("rotate", "--key", keys(host, "new"), "--days", "30");
  const [whileTheListTravels, tooLate] = [await sign(inDays(6)), await sign(inDays(8))];
  carryList();
  const second = await sign();
  expect([first, whileTheListTravels, second].map((receipt) => check(receipt).valid)).toEqual([true, true, true]);
  expect(check(tooLate)).toMatchObject({ code: "KEY_RETIRED" });
  await expect(sign(inDays(31))).rejects.toMatchObject({ code: "KEY_LIST_EXPIRED" });

  withRoot("revoke", JSON.parse(second).envelope.signatures[0].keyid);
  carryList();
  expect([check(first).valid, check(second)]).toMatchObject([true, { code: "KEY_COMPROMISED" }]);
  await expect(sign()).rejects.toMatchObject({ code: "NO_SIGNING_KEY" });
  expect(host.fixbond(["keys", "renew"])).toMatchObject({ status: 3, stderr: expect.stringContaining("ROOT_NEEDED") });

  const keyFiles = (home: string) => readdirSync(join(home, "keys")).filter((name) => name.endsWith(".key"));
  const secrets = keyFiles(host.home).map(
    (name) => JSON.parse(readFileSync(join(host.home, "keys", name), "utf8")).secret,
  );
  expect([keyFiles(offline.home).length, secrets.length]).toEqual([0, 2]);
  for (const secret of [PASSPHRASE, ...secrets]) expect(printed.join()).not.toContain(secret);
});

test("a root file opens only with its passphrase, and only unaltered", () => {
  const secret = generateSecretKey();
  const file = encryptRoot(secret, PASSPHRASE);
  expect(JSON.stringify(file)).not.toContain(secret.secret);
  expect(decryptRoot(file, PASSPHRASE.normalize("NFD")).key).toEqual(secretSigner(secret).key);
  expect(() => decryptRoot(file, `${PASSPHRASE} `)).toThrow("passphrase is wrong");
  expect(() => decryptRoot({ ...file, root: ROOT }, PASSPHRASE)).toThrow("altered");
  expect(() => encryptRoot(secret, "short")).toThrow("fewer than 12");
});

test("a root is not replaced, overwritten or made without a passphrase by accident", async () => {
  const { home, save, fixbond } = workspace();
  const now = new Date();
  const { root } = await currentList(home, now);
  const options = { path: save("root.key", "precious"), passphrase: PASSPHRASE, now };
  await expect(createRoot(home, { ...options, replace: false })).rejects.toMatchObject(refusal("ROOT_EXISTS"));
  await expect(createRoot(home, { ...options, replace: true })).rejects.toMatchObject(refusal("ROOT_FILE_UNWRITABLE"));
  expect(fixbond(["keys", "init", "--root-file", "new.key"]).stderr).toContain("PASSPHRASE_NEEDED");
  const otherRoot = { now, root: secretSigner(generateSecretKey()) };
  await expect(changeList(home, { kind: "renew" }, otherRoot)).rejects.toMatchObject(refusal("ROOT_MISMATCH"));
  expect([readFileSync(options.path, "utf8"), (await currentList(home, now)).root]).toEqual(["precious", root]);
});

test("a host installs only its own root's lists, and never goes back", async () => {
  const { home } = workspace();
  const install = (list: object, root?: string, replace = false) =>
    installList(home, Buffer.from(JSON.stringify(list)), { root, replace });
  await expect(install(keyList())).rejects.toMatchObject(refusal("ROOT_NEEDED"));
  const development = await currentList(home, new Date());
  await expect(install(keyList(), ROOT)).rejects.toMatchObject(refusal("ROOT_EXISTS"));
  await install(keyList(), ROOT, true);
  const kept = readdirSync(join(home, "keys")).find((name) => name.startsWith("trust-"))!;
  expect(readFileSync(join(home, "keys", kept), "utf8")).toContain(development.root);

  await expect(install(keyList({ serial: 4 }), ROOT, true)).rejects.toMatchObject(refusal("KEY_LIST_OLDER"));
  await expect(install(keyList({ keys: [] }))).rejects.toMatchObject(refusal("KEY_LIST_CONFLICT"));
  await expect(install(keyList({ serial: 9 }, strangerKey))).rejects.toMatchObject(refusal("ROOT_MISMATCH"));
  expect((await install(keyList({ serial: 6 }))).list.serial).toBe(6);
});
