import { execFile } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { issueLocalReceipt } from "../../services/signing/issue-local-receipt.js";
import { changeList, type ListChange } from "../../services/signing/keys/change-list.js";
import { currentList } from "../../services/signing/keys/current-list.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { judgementOf } from "../receipt/judgement.js";
import { CLI, workspace } from "../receipt/workspace.js";

async function developmentHost() {
  const { home } = workspace();
  const { root, list } = await currentList(home, new Date("2030-01-01"));
  const { id } = list.keys[0]!;
  return {
    id,
    keyFile: join(home, "keys", `${id}.key`),
    issue: async (day: string) => (await issueLocalReceipt(home, judgementOf(), new Date(day))).text,
    change: (change: ListChange, day: string) => changeList(home, change, { now: new Date(day) }),
    async outcome(receipt: string) {
      const keys = JSON.stringify((await currentList(home, new Date())).envelope);
      const result = verifyReceipt(receipt, { root, keys });
      return result.valid ? result.key.id : result.code;
    },
  };
}

test("commands that start at once agree on one root, and leave only private files", async () => {
  const { env, home } = workspace();
  const start = () => promisify(execFile)(process.execPath, [CLI, "keys", "root"], { env });
  const outputs = (await Promise.all([start(), start(), start(), start()])).map(({ stdout }) => stdout);
  expect(outputs[0]).toMatch(/^ed25519:[0-9a-f]{64}\n$/);
  expect(new Set(outputs).size).toBe(1);
  const folder = join(home, "keys");
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual(Array(4).fill(0o600));
  expect(statSync(folder).mode & 0o777).toBe(0o700);
});

test("signing goes on after the list expires and after the clock is set back", async () => {
  const { id, issue, outcome } = await developmentHost();
  const receipts = [await issue("2030-01-02"), await issue("2041-01-01"), await issue("2020-01-01")];
  expect(await Promise.all(receipts.map(outcome))).toEqual([id, id, id]);
});

test("rotating keeps old receipts valid, and signs new ones with the new key", async () => {
  const { id, issue, change, outcome } = await developmentHost();
  const before = await issue("2030-02-01");
  const { list } = await change({ kind: "rotate", role: "local" }, "2030-02-01");
  expect(list.keys.map(({ status }) => status)).toEqual(["retired", "active"]);
  expect([await outcome(before), await outcome(await issue("2030-02-01"))]).toEqual([id, list.keys[1]!.id]);
});

test("revoking refuses every receipt of the key for good, and another key takes over", async () => {
  const { id, issue, change, outcome } = await developmentHost();
  const before = await issue("2030-01-02");
  await change({ kind: "revoke", id: id.slice(0, 8) }, "2030-06-01");
  expect(await outcome(await issue("2030-06-02"))).toMatch(/^[0-9a-f]{64}$/);
  await expect(change({ kind: "retire", id }, "2030-06-03")).rejects.toThrow("already compromised");
  expect(await outcome(before)).toBe("KEY_COMPROMISED");
});

test("changes made at once each get a serial of their own", async () => {
  const { change } = await developmentHost();
  const lists = await Promise.all([1, 2, 3].map(() => change({ kind: "issue", role: "service" }, "2030-01-02")));
  expect(lists.map(({ list }) => [list.serial, list.keys.length]).sort()).toEqual([2, 3, 4].map((n) => [n, n]));
});

test.each(["", "abc", "f".repeat(64)])("the id %j changes nothing", async (id) => {
  const { change } = await developmentHost();
  await expect(change({ kind: "revoke", id }, "2030-01-02")).rejects.toThrow("does not name one key");
});

test("a key file that others can read is not used", async () => {
  const { keyFile, issue } = await developmentHost();
  chmodSync(keyFile, 0o640);
  await expect(issue("2030-01-02")).rejects.toMatchObject({ code: "KEY_FILE_EXPOSED" });
});

test("a damaged key file is named, and not quoted", async () => {
  const { keyFile, issue } = await developmentHost();
  writeFileSync(keyFile, `x${JSON.parse(readFileSync(keyFile, "utf8")).secret}`);
  const error = await issue("2030-01-02").catch((thrown) => thrown);
  expect(error).toMatchObject({ message: `The key file ${keyFile} is missing, unreadable or damaged.` });
  expect(error.cause).toBeUndefined();
});
