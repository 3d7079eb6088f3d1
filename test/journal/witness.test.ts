import { createHash, createPublicKey, verify } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { type LogSigner, signCheckpoint } from "../../services/journal/sign-checkpoint.js";
import { latestCheckpoint } from "../../services/journal/stored-checkpoints.js";
import { consistencyProof } from "../../services/journal/tree/stored-tree.js";
import { formatRequest, parseRequest } from "../../services/journal/witness/protocol.js";
import { WitnessFolder } from "../../services/journal/witness/witness-folder.js";
import { witnessServer } from "../../services/journal/witness/witness-server.js";
import { askWitnesses } from "../../services/journal/witnessing/ask-witnesses.js";
import type { WitnessAddress } from "../../services/journal/witnessing/witness-addresses.js";
import { witnessStates } from "../../services/journal/witnessing/witness-states.js";
import type { Database } from "../../services/store/database.js";
import { sha256Hex } from "../../verifier-js/crypto/sha256-hex.js";
import { cosignedAt } from "../../verifier-js/journal/signed-note.js";
import { workspace } from "../receipt/workspace.js";
import { testDatabase } from "../support/database.js";
import { clock, fill, keyOf, newLog, NOW } from "./sample.js";

const SECONDS = NOW.getTime() / 1000;

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function startWitness(log: LogSigner, home = workspace().home) {
  const folder = await WitnessFolder.create(home, "witness.example/w");
  const warnings: string[] = [];
  const url = await listen(witnessServer({ folder, logs: [keyOf(log)], clock, warn: (text) => warnings.push(text) }));
  const post = async (body: string) => {
    const response = await fetch(`${url}/add-checkpoint`, { method: "POST", body });
    return { status: response.status, type: response.headers.get("content-type"), body: await response.text() };
  };
  return { ...folder.key, url, home, warnings, post };
}

async function round(db: Database, log: LogSigner, witnesses: WitnessAddress[], signal = new AbortController().signal) {
  await askWitnesses(db, await signCheckpoint(db, log, NOW), witnesses, { clock, signal });
  return witnessStates(db, witnesses);
}

async function request(db: Database, log: LogSigner, old: number): Promise<string> {
  const checkpoint = await signCheckpoint(db, log, NOW);
  return formatRequest({ old, proof: await consistencyProof(db, old, checkpoint.size), checkpoint });
}

test("a witness follows a growing journal, and the journal keeps its cosignatures", async () => {
  const [{ db }, log] = [await testDatabase(), newLog()];
  const witness = await startWitness(log);
  for (const [more, size] of [
    [0, 0],
    [3, 3],
    [0, 3],
    [8, 11],
  ] as const) {
    await fill(db, more);
    expect(await round(db, log, [witness])).toMatchObject([{ cosignedSize: size, behind: 0, problem: null }]);
  }
  expect(cosignedAt((await latestCheckpoint(db))!.note, witness)).toBe(SECONDS);
  // The journal forgets what the witness has, and learns it again from the 409.
  await db.deleteFrom("journal_witnesses").execute();
  await fill(db, 2);
  expect(await round(db, log, [witness])).toMatchObject([{ cosignedSize: 13, problem: null }]);
  expect(await (await fetch(`${witness.url}/${sha256Hex(log.origin)}/checkpoint`)).text()).toContain("\n13\n");
});

test("it answers as the specification says, down to the cosignature's bytes", async () => {
  const [{ db }, log] = [await testDatabase(), newLog()];
  const { post, name, publicKey } = await startWitness(log);
  await fill(db, 3);
  const first = await request(db, log, 0);
  const hash = `${Buffer.alloc(32).toString("base64")}\n`;
  const statusOf = async (body: string) => (await post(body)).status;
  expect(await statusOf(first.replace("\n", `\n${hash}`))).toBe(422);
  expect(await statusOf(first.replace("\n", `\n${hash.repeat(64)}`))).toBe(400);
  expect(await statusOf(first.replace("old 0", "old 00"))).toBe(400);
  expect(await statusOf(first.replace("old 0", "old 4"))).toBe(400);
  expect(await statusOf(first.replace("\n3\n", "\n4\n"))).toBe(403);
  expect(await statusOf(first.replaceAll("/one", "/two"))).toBe(404);
  expect(await statusOf("x".repeat(140_000))).toBe(413);

  const [dash, signer, encoded] = (await post(first)).body.split(" ") as [string, string, string];
  const [bytes, key] = [Buffer.from(encoded, "base64"), Buffer.from(publicKey, "hex")];
  const id = createHash("sha256").update(`${name}\n\x04`).update(key).digest().subarray(0, 4);
  expect([dash, signer, bytes.subarray(0, 4), bytes.readBigUInt64BE(4)]).toEqual(["—", name, id, BigInt(SECONDS)]);
  const message = Buffer.from(`cosignature/v1\ntime ${SECONDS}\n${first.split("\n\n")[1]}\n`);
  const verifier = createPublicKey({
    format: "jwk",
    key: { kty: "OKP", crv: "Ed25519", x: key.toString("base64url") },
  });
  expect(verify(null, message, verifier, bytes.subarray(12))).toBe(true);
  expect(await post(first)).toEqual({ status: 409, type: "text/x.tlog.size", body: "3\n" });
});

test("a forked history is refused, whatever its size, after a restart too", async () => {
  const [{ db }, { db: fork }, log] = [await testDatabase(), await testDatabase(), newLog()];
  const before = await startWitness(log);
  await fill(db, 5);
  await round(db, log, [before]);
  const witness = await startWitness(log, before.home);
  for (const more of [4, 1, 3]) {
    await fill(fork, more, "forger");
    expect(await round(fork, log, [witness])).toMatchObject([
      { cosignedSize: null, problem: { code: "WITNESS_SAW_FORK" } },
    ]);
  }
  const kept = readdirSync(join(witness.home, "witness")).filter((name) => name.startsWith("refused-"));
  expect([kept.length, witness.warnings.length]).toEqual([2, 2]);
  expect(JSON.parse(readFileSync(join(witness.home, "witness", kept[0]!), "utf8")).cosigned).toContain("\n5\n");
  await fill(db, 1);
  expect(await round(db, log, [witness])).toMatchObject([{ cosignedSize: 6, problem: null }]);

  writeFileSync(join(witness.home, "witness", `log-${sha256Hex(log.origin)}.json`), "");
  expect((await witness.post(await request(fork, log, 0))).status).toBe(500);
  expect(witness.warnings.at(-1)).toContain("damaged");
});

test("of two histories sent at once to two servers on one folder, one is cosigned", async () => {
  const log = newLog();
  const first = await startWitness(log);
  const servers = [first, await startWitness(log, first.home)];
  const bodies = [];
  for (const actor of ["one", "another"]) {
    const { db } = await testDatabase();
    await fill(db, 2, actor);
    bodies.push(await request(db, log, 0));
  }
  const answers = await Promise.all(bodies.flatMap((body) => servers.map(({ post }) => post(body))));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
});

test("a silent witness delays neither the journal nor another witness, and is visible", async () => {
  const [{ db }, log] = [await testDatabase(), newLog()];
  const silent = { ...keyOf(newLog("silent.example")), url: await listen(createServer(() => undefined)) };
  const witnesses = [silent, await startWitness(log)];
  await fill(db, 2);
  const patience = new AbortController();
  const asking = round(db, log, witnesses, patience.signal);
  await expect.poll(async () => (await witnessStates(db, witnesses))[1]!.cosignedSize, { timeout: 200_000 }).toBe(2);
  await fill(db, 3);
  expect(await signCheckpoint(db, log, NOW)).toMatchObject({ size: 5 });
  patience.abort();
  expect(await asking).toMatchObject([
    { behind: 5, problem: { code: "WITNESS_ABSENT" } },
    { behind: 3, problem: null },
  ]);
});

test("nothing from a faulty witness is taken for a cosignature", async () => {
  const [{ db }, log] = [await testDatabase(), newLog()];
  const real = await startWitness(log);
  await fill(db, 2);
  const stale = (await real.post(await request(db, log, 0))).body;
  await fill(db, 1);
  let turn = 0;
  const faults: [string, RequestListener][] = [
    ["WITNESS_BAD_ANSWER", (_, response) => response.end(stale)],
    ["WITNESS_BAD_ANSWER", (_, response) => response.end("x".repeat(200_000))],
    [
      "WITNESS_BAD_ANSWER",
      (_, response) => response.writeHead(409, { "content-type": "text/x.tlog.size" }).end(`${1 + (turn++ % 2)}\n`),
    ],
    ["WITNESS_REFUSED", (_, response) => response.writeHead(307, { location: `${real.url}/add-checkpoint` }).end()],
    ["WITNESS_ABSENT", (_, response) => response.writeHead(503).end()],
    ["WITNESS_ABSENT", ({ socket }) => socket.destroy()],
  ];
  for (const [code, listener] of faults) {
    const url = await listen(createServer(listener));
    expect(await round(db, log, [{ ...real, url }])).toMatchObject([{ cosignedSize: null, problem: { code } }]);
  }
  expect((await latestCheckpoint(db))!.note.signatures).toHaveLength(1);
});

test("a request that parses has exactly one spelling", async () => {
  const [{ db }, log] = [await testDatabase(), newLog()];
  await fill(db, 7);
  const body = await request(db, log, 3);
  const insertion = fc.constantFrom("", "\n", "\r", " ", "0", "A", "=", "+", "—", "\u2028", "\ud800");
  const spelling = fc.property(fc.nat(body.length), fc.nat(2), insertion, (at, cut, text) => {
    const changed = body.slice(0, at) + text + body.slice(at + cut);
    const parsed = parseRequest(changed);
    expect(parsed ? formatRequest(parsed) === changed : changed !== body).toBe(true);
  });
  fc.assert(spelling, { seed: 11, numRuns: 2000 });
});
