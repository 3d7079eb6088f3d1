import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { Journal } from "../../services/journal/journal.js";
import { proveEntry } from "../../services/journal/prove-entry.js";
import { signCheckpoint } from "../../services/journal/sign-checkpoint.js";
import { witnessAddresses } from "../../services/journal/witnessing/witness-addresses.js";
import { changeList } from "../../services/signing/keys/change-list.js";
import { openJournalSigner } from "../../services/signing/keys/open-journal-signer.js";
import { openServiceKeys } from "../../services/signing/keys/open-service-keys.js";
import { makeServiceStatement } from "../../services/signing/make-service-statement.js";
import { assembleServiceReceipt, settlementFor } from "../../services/signing/service-receipt.js";
import { signEnvelope } from "../../services/signing/sign-envelope.js";
import { PAYEE, POLICY, TERMS } from "../../vectors/generator/service-receipts.js";
import { keyId } from "../../verifier-js/crypto/public-key.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { PAYLOAD_TYPE } from "../../verifier-js/format/statement.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { formatNote } from "../../verifier-js/journal/signed-note.js";
import { judgementOf } from "../receipt/judgement.js";
import { workspace } from "../receipt/workspace.js";
import { CLI, fixbond } from "../support/command.js";
import { testDatabase } from "../support/database.js";
import { event, fill, newLog } from "./sample.js";

const now = new Date();
const failing = (status: number, code: string) => ({ status, stderr: expect.stringContaining(`[${code}]`) });

async function operator() {
  const [{ home, folder, save }, { db, url }] = [workspace(), await testDatabase()];
  const [keys, log] = [await openServiceKeys(home, now), await openJournalSigner(home, now)];
  const run = (args: string[], env = {}) =>
    fixbond(args, { cwd: folder, env: { FIXBOND_HOME: home, DATABASE_URL: url, FIXBOND_WITNESSES: "", ...env } });
  // Were the database or the data folder touched, these settings would fail the command.
  const offline = (args: string[]) => run(args, { DATABASE_URL: "none", FIXBOND_HOME: join(save("file", ""), "home") });
  const issue = async (worker: string) => {
    const job = { terms: TERMS, payee: PAYEE, policy: POLICY, approved: true, secondCheck: "agree", worker } as const;
    const payload = canonicalBytes(makeServiceStatement(judgementOf(), job, now));
    const { message, digest } = settlementFor(payload);
    const allowed = { action_type: "receipt.sign", parameters: { receipt: message.receipt }, policy_version: POLICY };
    const { index } = await new Journal(db, () => now).append({ ...event(0), ...allowed });
    const parts = {
      envelope: await signEnvelope(keys.receipt, PAYLOAD_TYPE, payload),
      journal: await proveEntry(db, index, await signCheckpoint(db, log, now)),
      settlement: { ...message, signature: await keys.settlement.signDigest(digest) },
    };
    return save(`${worker}.json`, assembleServiceReceipt(parts, keys.trust).text);
  };
  return { home, folder, save, db, keys, log, root: log.trust.root, run, offline, issue };
}

test("another party witnesses the journal, and the status, a receipt and an audit show it", async () => {
  const { db, root, run, offline, save, issue } = await operator();
  const party = workspace();
  const name = "example.org/witness";
  const witnessKey = party.fixbond(["witness", "init", name]).stdout;
  expect(party.fixbond(["witness", "init", "another"])).toMatchObject(failing(3, "WITNESS_EXISTS"));
  const receipt = await issue("w1");
  expect(await run(["keys", "issue", "--role", "witness", "--key", witnessKey])).toMatchObject({ status: 0 });
  const logKey = party.save("log.vkey", Buffer.from(`\ufeff${(await run(["journal", "key"])).stdout}`, "utf16le"));
  const server = spawn(process.execPath, [CLI, "witness", "serve", "--log", logKey, "--port", "0", "--json"], {
    env: party.env,
  });
  onTestFinished(() => void server.kill());
  const env = { FIXBOND_WITNESSES: `${name}=${JSON.parse((await once(server.stdout, "data"))[0]).url}/` };

  await fill(db, 4);
  const cosigned = await run(["journal", "checkpoint"], env);
  expect(cosigned).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining(`— ${name} `) });
  server.kill("SIGKILL");
  await once(server, "exit");
  await fill(db, 2);
  expect(await run(["journal", "checkpoint"], env)).toMatchObject(failing(0, "WITNESS_ABSENT"));
  expect((await run(["journal", "status"])).stdout).toMatch(/cosigned size 5 at .* 2 behind.*WITNESS_ABSENT/);

  const witnessed = verifyReceipt((await run(["journal", "prove", receipt])).stdout, { root });
  expect(witnessed).toMatchObject({ valid: true, service: { journal: { size: 5, witnesses: [name] } } });
  const exported = save("journal.jsonl", (await run(["journal", "export"])).stdout);
  const held = save("checkpoint.txt", cosigned.stdout.replaceAll("\n", " \r\n"));
  const { stdout } = await offline(["journal", "verify", exported, "--root", root, "--checkpoint", held, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    valid: true,
    size: 7,
    checkedAgainst: [5],
    witnesses: [{ name, size: 5 }],
  });
});

test("a stolen key's receipt stands again once it is proven in the last good checkpoint", async () => {
  const { home, db, keys, log, root, run, offline, save, issue } = await operator();
  await fill(db, 5);
  const early = await issue("early");
  await fill(db, 5);
  const lastGood = formatNote((await signCheckpoint(db, log, now)).note);
  const late = await issue("late");
  const { envelope } = await changeList(home, { kind: "revoke", id: keyId(keys.receipt.key), lastGood }, { now });
  const check = (path: string) => verifyReceipt(readFileSync(path), { root, keys: JSON.stringify(envelope) });
  const prove = (receipt: string, ...more: string[]) => [
    "journal",
    "prove",
    receipt,
    "--checkpoint",
    save("good.txt", lastGood),
    ...more,
  ];

  expect(check(early)).toMatchObject({ code: "KEY_COMPROMISED" });
  const exported = (await run(["journal", "export"])).stdout;
  const byHolder = await offline(prove(early, "--export", save("journal.jsonl", exported)));
  const forged = save("forged.jsonl", exported.replace('"number":1', '"number":9'));
  expect(await offline(prove(early, "--export", forged, "--out", early))).toMatchObject(
    failing(3, "RECEIPT_NOT_IN_JOURNAL"),
  );
  await run(prove(early, "--out", early));
  expect(check(early)).toMatchObject({ valid: true });
  expect(byHolder.stdout).toBe(readFileSync(early, "utf8"));
  expect(await run(prove(late))).toMatchObject(failing(3, "RECEIPT_AFTER_CHECKPOINT"));
});

test("a journal that its database's owner changed is still exported, and the entry is named", async () => {
  const { db, log, root, run, offline } = await operator();
  await fill(db, 1200);
  await signCheckpoint(db, log, now);
  await sql`alter table journal_entries disable trigger append_only;
    update journal_entries set entry = replace(entry, 'allow', 'deny') where index = 777;
    delete from journal_entries where index = 1199`.execute(db);
  expect(await run(["journal", "export", "--out", "out.jsonl"])).toMatchObject(failing(0, "JOURNAL_DAMAGED"));
  expect(await offline(["journal", "verify", "out.jsonl", "--root", root])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Entry 777 was changed"),
  });
  expect(await run(["journal", "export", "--out", "no/folder"])).toMatchObject(failing(3, "OUT_UNWRITABLE"));
  expect(await offline(["journal", "verify", "absent", "--root", root])).toMatchObject(failing(3, "FILE_UNREADABLE"));
});

test("FIXBOND_WITNESSES gives addresses only to listed witnesses", async () => {
  const change = { kind: "issue", role: "witness", name: "w=1", key: newLog().signer.key } as const;
  const { list } = await changeList(workspace().home, change, { now });
  expect(witnessAddresses(list, " w=1=http://127.0.0.1:1/a/\r\n")).toMatchObject([
    { name: "w=1", url: "http://127.0.0.1:1/a" },
  ]);
  expect(witnessAddresses(list)).toMatchObject([{ url: undefined }]);
  expect(() => witnessAddresses(list, "w2=http://127.0.0.1")).toThrow("not in the key list");
  for (const bad of [
    "http://127.0.0.1",
    "w=1=file:///x",
    "w=1=http://me:pw@127.0.0.1",
    "w=1=http://127.0.0.1/;b=http://127.0.0.1",
  ]) {
    expect(() => witnessAddresses(list, bad)).toThrow("is not NAME=URL");
  }
});
