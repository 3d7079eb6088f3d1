import { text } from "node:stream/consumers";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { BURN } from "../../services/escrow/job.js";
import { invoiceCsv } from "../../services/escrow/shadow/invoice-csv.js";
import { invoiceLines, type Period } from "../../services/escrow/shadow/invoice-lines.js";
import { openShadowEscrow } from "../../services/escrow/shadow/open-shadow-escrow.js";
import { START_TIME, TEST_KEYS, wallets } from "../support/chain.js";
import { lockUntilEnd } from "../../services/store/lock-until-end.js";
import { testDatabase } from "../support/database.js";
import { codeOf, eventsAfter, PlayedJob } from "./played-job.js";

const { client, agent } = wallets;
const keys = (): typeof TEST_KEYS => TEST_KEYS;
const USD = { symbol: "USD", decimals: 6 };
const HEADER = "\ufefflabel,line,settled_at,job,outcome,item,payer,payee,amount,due,currency\r\n";

test("a settled job ends in invoice lines, which export by period and cannot be changed", async () => {
  const { db } = await testDatabase();
  const escrow = await openShadowEscrow(db, keys, { clock: () => START_TIME });
  const csv = (period?: Period): Promise<string> => text(invoiceCsv(invoiceLines(db, period), escrow.ledger.token));
  const job = new PlayedJob(escrow, { bounty: "100500000" });
  await job.send(client, { ...(await job.funding()), label: 'Größe, "rounding"' });
  await job.claim();
  await job.submit();
  await job.judge("PASS");
  await job.dispute(client);
  expect(await csv()).toBe(HEADER);
  await job.decide("pay");

  const row = (line: number, rest: string): string =>
    `"Größe, ""rounding""",${line},2030-03-17T17:46:40Z,${job.id},pay,${rest},USD\r\n`;
  const settled = new Date(START_TIME * 1000);
  expect(await csv({ since: settled })).toBe(
    HEADER +
      row(1, `bounty,${client.address},${agent.address},100.5,100.5`) +
      row(2, `deposit,${agent.address},${agent.address},7,0`) +
      row(3, `bond,${client.address},${BURN},20,20`),
  );
  expect(await csv({ until: settled })).toBe(HEADER);
  await expect(db.deleteFrom("shadow_invoice_lines").execute()).rejects.toThrow("append-only");
});

test.each([
  ["=1+1", "'=1+1"],
  ["  @SUM(A1)", "'  @SUM(A1)"],
  ["\t-2", `"'\t-2"`],
  ["＝1", "'＝1"],
  ["00123", "'00123"],
  ["1/2", "'1/2"],
  ["TRUE", "'TRUE"],
  ["Mar 1", "'Mar 1"],
  ["a;=1+1", '"a;=1+1"'],
  ["a\n=1+1", '"a\n=1+1"'],
  ["Markdown tables", "Markdown tables"],
  ["修复", "修复"],
])("the label %j is written as %j", async (label, cell) => {
  const line = { line: 1, settledAt: new Date(0), job: "", label, payer: "", payee: "", amount: "1" };
  const rows: string[] = [];
  for await (const row of invoiceCsv([{ ...line, outcome: "pay", item: "bounty" }], USD)) rows.push(row);
  expect(rows).toEqual([HEADER, `${cell},1,1970-01-01T00:00:00Z,,pay,bounty,,,0.000001,0,USD\r\n`]);
});

test("events and lines come whole across many pages", async () => {
  const { db } = await testDatabase();
  const escrow = await openShadowEscrow(db, keys);
  const job = await new PlayedJob(escrow).reach("open");
  const many = Array.from({ length: 2000 }, (_, index) => index);
  const change = JSON.stringify({ type: "cancelled", job: job.id });
  await db
    .insertInto("shadow_events")
    .values(many.map(() => ({ change })))
    .execute();
  const line = { settled_at: new Date(0), job: job.id, outcome: "pay", payer: "", payee: "", amount: "1" } as const;
  await db
    .insertInto("shadow_invoice_lines")
    .values(many.map((item) => ({ ...line, item: `${item}` as "bond" })))
    .execute();

  expect((await eventsAfter(escrow)).events.map(({ id }) => Number(id) - 3).slice(2)).toEqual(many);
  expect((await text(invoiceCsv(invoiceLines(db), USD))).split("\r\n")).toHaveLength(2002);
  expect(await codeOf(escrow.events("2003"))).toBe("CURSOR_INVALID");
});

test("a database has one ledger, with its own address and a fixed currency", async () => {
  const [one, other] = await Promise.all([testDatabase(), testDatabase()]);
  const [first, second] = await Promise.all([openShadowEscrow(one.db, keys), openShadowEscrow(one.db, keys)]);
  expect(second.ledger).toEqual(first.ledger);
  expect((await first.events()).events).toHaveLength(1);
  const currency = { symbol: "EUR", decimals: 2 };
  expect(await codeOf(openShadowEscrow(one.db, keys, { currency }))).toBe("CURRENCY_FIXED");
  const elsewhere = await openShadowEscrow(other.db, keys, { currency });
  expect(elsewhere.ledger.token).toMatchObject(currency);
  expect(await codeOf(elsewhere.send(client, await new PlayedJob(first).funding(), "k"))).toBe("WRONG_LEDGER");
});

test("its time is the database's, and never before its last call", async () => {
  const { db } = await testDatabase();
  const before = Math.floor(Date.now() / 1000);
  const escrow = await openShadowEscrow(db, keys);
  expect(await escrow.now()).toSatisfy((now: number) => before <= now && now <= Date.now() / 1000);
  await new PlayedJob(await openShadowEscrow(db, keys, { clock: () => before + 86_400 })).fund();
  expect(await escrow.now()).toBe(before + 86_400);
});

test("a dispute is not kept waiting by readers who came after it", async () => {
  const { db } = await testDatabase();
  const job = await new PlayedJob(await openShadowEscrow(db, keys)).reach("PASS");
  const waiting = async (): Promise<number> => {
    const query = sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    return (await query.execute(db)).rows.length;
  };
  const patiently = { timeout: 60_000 };
  const inLine = await db.transaction().execute(async (holder) => {
    await lockUntilEnd(holder, "shadow ledger");
    const first = job.read();
    await expect.poll(waiting, patiently).toBe(1);
    const dispute = job.dispute(client);
    await expect.poll(waiting, patiently).toBe(2);
    const second = job.read();
    await expect.poll(waiting, patiently).toBe(3);
    return { first, dispute, second };
  });
  await inLine.dispute;
  expect([(await inLine.first).state, (await inLine.second).state]).toEqual(["judged", "held"]);
});
