import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRoot } from "../../services/signing/keys/adopt-root.js";
import { changeList, type ListChange } from "../../services/signing/keys/change-list.js";
import { openJournalSigner } from "../../services/signing/keys/open-journal-signer.js";
import { openServiceKeys } from "../../services/signing/keys/open-service-keys.js";
import { decryptRoot, parseRootFile } from "../../services/signing/keys/root-file.js";
import { evmKey, testKey } from "../../vectors/generator/keys.js";
import { formatPublicKey } from "../../verifier-js/crypto/public-key.js";
import { COSIGNATURE } from "../../verifier-js/journal/signed-note.js";
import { formatVerifierKey } from "../../verifier-js/journal/verifier-key.js";
import { workspace } from "../receipt/workspace.js";

const now = new Date();
const key = testKey("witness");

test.each<[string, ListChange]>([
  ["KEY_NAME_INVALID", { kind: "issue", role: "witness", key }],
  ["KEY_NAME_INVALID", { kind: "issue", role: "witness", key, name: "two words" }],
  ["KEY_NAME_INVALID", { kind: "rotate", role: "journal", name: "another.example/origin" }],
  ["USAGE", { kind: "issue", role: "witness", name: "a.example" }],
  ["USAGE", { kind: "issue", role: "service", name: "a.example" }],
  ["KEY_ALGORITHM_WRONG", { kind: "issue", role: "settlement", key }],
  ["KEY_ALGORITHM_WRONG", { kind: "issue", role: "service", key: evmKey("settlement") }],
])("%s refuses change %#, and the list stays as it was", async (code, change) => {
  const { home } = workspace();
  const { trust } = await openJournalSigner(home, now);
  await expect(changeList(home, change, { now })).rejects.toMatchObject({ diagnostic: { code } });
  expect((await openJournalSigner(home, now)).trust.digest).toBe(trust.digest);
});

test("a witness's new key retires only its own", () => {
  const { fixbond, save } = workspace();
  const add = (kind: string, name: string, seed: string) =>
    fixbond(["keys", kind, "--json", "--role", "witness", "--name", name, "--key", formatPublicKey(testKey(seed))]);
  add("issue", "a.example", "a");
  const published = formatVerifierKey({ ...testKey("b"), name: "b.example" }, COSIGNATURE);
  const addPublished = (...args: string[]) =>
    fixbond(["keys", "issue", "--role", "witness", "--key", save("b.vkey", `${published}\r\n`), ...args]);
  expect(addPublished("--name", "c.example").stderr).toContain("signs as b.example");
  addPublished();
  expect(JSON.parse(add("rotate", "a.example", "a2").stdout).keys.slice(1)).toMatchObject([
    { name: "a.example", status: "retired", held: false },
    { name: "b.example", status: "active" },
    { name: "a.example", status: "active" },
  ]);
});

test("under an offline root nothing is made unasked, and a stored statement outlives a rotation", async () => {
  const { folder, home } = workspace();
  const [path, passphrase] = [join(folder, "root.key"), "four quite random words"];
  await createRoot(home, { path, passphrase, replace: false, now });
  const root = decryptRoot(parseRootFile(readFileSync(path)), passphrase);
  await expect(openJournalSigner(home, now)).rejects.toMatchObject({ code: "NO_SIGNING_KEY" });
  await changeList(home, { kind: "issue", role: "service" }, { now, root });
  await expect(openServiceKeys(home, now)).rejects.toThrow("no settlement key");
  await changeList(home, { kind: "issue", role: "settlement" }, { now, root });
  const first = (await openServiceKeys(home, now)).receipt.key;

  const later = new Date(now.getTime() + 60_000);
  await changeList(home, { kind: "rotate", role: "service" }, { now: later, root });
  expect((await openServiceKeys(home, later)).receipt.key).not.toEqual(first);
  expect((await openServiceKeys(home, later, now)).receipt.key).toEqual(first);
});
