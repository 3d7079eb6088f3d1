import { createDecipheriv, scryptSync } from "node:crypto";
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { privateKeyToAddress } from "viem/accounts";
import { expect, onTestFinished, test } from "vitest";
import { serviceAddresses } from "../../services/signing/keys/service-addresses.js";
import { readWallet } from "../../services/signing/wallets/wallet-store.js";
import { codeOf, Desk, jsonOf, textOf, warningsOf } from "./desk.js";

// The PBKDF2 test vector of the Web3 Secret Storage Definition. Its passphrase is "testpassword".
const VECTOR = {
  cipher: "aes-128-ctr",
  cipherparams: { iv: "6087dab2f9fdbbfaddc31a909735c1e6" },
  ciphertext: "5318b4d5bcd28de64ee5559e671353e16f075ecae9f99c7a79a38af5f869aa46",
  kdf: "pbkdf2",
  kdfparams: {
    c: 262144,
    dklen: 32,
    prf: "hmac-sha256",
    salt: "ae3cd4e7013836a3df6bd7241b12db061dbe2c6785853cce422d148a624ce0bd",
  },
  mac: "517ead924a9d0dc3124507e3393d175ce3ff7c1e96529c6c555ce9e51205e9b2",
};

function emptyDesk(): Desk {
  const desk = new Desk();
  onTestFinished(() => desk.remove());
  return desk;
}

test("a wallet is a private file, apart from the service's keys, that is never printed or replaced", async () => {
  const desk = emptyDesk();
  const made = await desk.built("wallet", "create", "client", "--json");
  const { address, path } = jsonOf(made);
  const content = readFileSync(path, "utf8");
  const { secret } = JSON.parse(content);
  expect(privateKeyToAddress(`0x${secret}`).toLowerCase()).toBe(address);
  expect([path, statSync(path).mode & 0o777]).toEqual([join(desk.home, "wallets/client.json"), 0o600]);
  expect(existsSync(join(desk.home, "keys"))).toBe(false);

  expect(codeOf(await desk.run("wallet", "create", path, "--json"))).toBe("WALLET_EXISTS");
  expect(readFileSync(path, "utf8")).toBe(content);
  expect(textOf(await desk.built("wallet", "address", "client"))).toBe(`${address}\n`);

  desk.save("wallets/cut.json", content.slice(0, -6));
  const listed = await desk.run("wallet", "list", "--json");
  expect(jsonOf(listed).wallets).toEqual([{ name: "client", address, path, encrypted: false }]);
  expect(warningsOf(jsonOf(listed))).toEqual(["WALLET_INVALID"]);
  expect(made.stdout + made.stderr + listed.stdout).not.toContain(secret.slice(0, 16));
});

test("a file that is no sound wallet is refused", async () => {
  const desk = await Desk.open();
  onTestFinished(() => desk.remove());
  const refusal = async (...args: string[]) => codeOf(await desk.run("wallet", ...args, "--json"));
  const sound = JSON.parse(readFileSync(join(desk.home, "wallets/agent.json"), "utf8"));
  const ruinous = { ...VECTOR, kdf: "scrypt", kdfparams: { ...VECTOR.kdfparams, n: 2 ** 30, r: 8, p: 1 } };
  const contents = [
    { ...sound, address: `0x${"11".repeat(20)}` },
    { ...sound, secret: "00".repeat(32) },
    { version: 3, crypto: ruinous },
    Buffer.alloc(2 << 20, " "),
    "",
  ];
  for (const content of contents)
    expect(await refusal("address", desk.save("bad.json", content))).toBe("WALLET_INVALID");
  await serviceAddresses(desk.home, new Date());
  expect(await refusal("address", join(desk.home, "keys/gas-wallet.key"))).toBe("WALLET_INVALID");
  expect(await refusal("address", desk.home)).toBe("FILE_UNREADABLE");
  expect(await refusal("create", join(desk.home, "missing/new.json"))).toBe("WALLET_UNWRITABLE");
  chmodSync(join(desk.home, "wallets/agent.json"), 0o644);
  expect(await refusal("address", "agent")).toBe("WALLET_EXPOSED");
});

test("a wallet under a passphrase is a keystore that OpenSSL's scrypt and AES open", async () => {
  const desk = emptyDesk();
  const create = (text: string) => ["wallet", "create", "--json", "--passphrase-file", desk.save("phrase", text)];
  expect(codeOf(await desk.run(...create("short")))).toBe("PASSPHRASE_TOO_SHORT");
  expect(codeOf(await desk.built("wallet", "create", "--encrypt", "--json"))).toBe("PASSPHRASE_NEEDED");
  const { address, path } = jsonOf(await desk.built(...create("\ufeffcafe\u0301 au lait, twice\r\n")));

  const { kdfparams, cipherparams, ciphertext } = JSON.parse(readFileSync(path, "utf8")).crypto;
  const { n: N, r, p, salt } = kdfparams;
  const key = scryptSync("café au lait, twice", Buffer.from(salt, "hex"), 16, { N, r, p, maxmem: 2 ** 28 });
  const aes = createDecipheriv("aes-128-ctr", key, Buffer.from(cipherparams.iv, "hex"));
  expect(privateKeyToAddress(`0x${aes.update(ciphertext, "hex", "hex")}`).toLowerCase()).toBe(address);

  expect(jsonOf(await desk.run("wallet", "address", "--json")).address).toBe(address);
  const wallet = await readWallet(desk.home, "default");
  expect((await wallet.unlock(async () => "café au lait, twice")).address).toBe(address);
});

test("another program's keystore opens, with its passphrase only", async () => {
  const desk = emptyDesk();
  const address = (content: object, passphrase: string) =>
    desk.run(
      "wallet",
      "address",
      desk.save("v.json", content),
      "--json",
      "--passphrase-file",
      desk.save("p", passphrase),
    );
  const opened = jsonOf(await address({ version: 3, Crypto: VECTOR }, "testpassword"));
  expect(opened.address).toBe("0x008aeeda4d805471df9b2a5b0f38a0c3bcba786b");
  expect(codeOf(await address({ version: 3, crypto: VECTOR }, "wrong"))).toBe("PASSPHRASE_WRONG");

  const mislabelled = await readWallet(
    desk.home,
    desk.save("v.json", { version: 3, crypto: VECTOR, address: "1".repeat(40) }),
  );
  await expect(mislabelled.unlock(async () => "testpassword")).rejects.toThrow("is not a wallet, or it is damaged");
});
