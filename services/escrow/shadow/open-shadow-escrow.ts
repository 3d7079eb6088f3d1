import { sql } from "kysely";
import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import type { Database, Transaction } from "../../store/database.js";
import { fullLockName, lockUntilEnd } from "../../store/lock-until-end.js";
import type { TokenUnit } from "../amounts.js";
import { type Call, parseAddress, parseCall, parseJob } from "../calls.js";
import type { Escrow, EventPage, Ledger, LedgerKeys, Sent } from "../escrow.js";
import type { Job } from "../job.js";
import { EscrowRefusal } from "../refusals.js";
import { ensureLedger } from "./ensure-ledger.js";
import { recordEffect } from "./record-effect.js";
import { applyCall } from "./rules.js";
import type { LedgerRow } from "./tables.js";

export interface ShadowOptions {
  /** Fixed at first use. */
  readonly currency?: TokenUnit;
  /** Seconds since 1970. By default the database's clock, which all hosts share. */
  readonly clock?: () => number;
}

const PAGE = 1000;
const LOCK = "shadow ledger";

type Reading = Pick<LedgerRow, "revoked" | "changed_at"> & { read_at: Date; job: Job | null };

/**
 * The contract's states and windows, in the database. `keys` is asked only on first use.
 * A caller here is just an address: whoever calls `send` must have established who is asking.
 */
export async function openShadowEscrow(
  db: Database,
  keys: () => LedgerKeys | Promise<LedgerKeys>,
  { currency, clock }: ShadowOptions = {},
): Promise<Escrow<{ readonly address: string }>> {
  const ledger = await ensureLedger(db, keys, currency);

  /**
   * Calls take turns, as on a chain, so events commit in their order.
   * Readers lock too, or one could see a window as closed while a dispute made within it is still being written.
   * This lock serves in order of arrival. A row's shared lock does not, so busy readers could hold up a dispute.
   */
  function locked<T>(work: (tx: Transaction, row: LedgerRow, now: number) => Promise<T>): Promise<T> {
    return db.transaction().execute(async (tx) => {
      await lockUntilEnd(tx, LOCK);
      const row = await ledgerRow(tx);
      return work(tx, row, Math.max(Number(row.changed_at), Math.floor(clock?.() ?? (await databaseTime(tx)))));
    });
  }

  /** The same lock, in one round trip. */
  async function read(id: string | null): Promise<Reading & { now: number }> {
    const given = clock?.();
    const { rows } = await sql<Reading>`select * from read_shadow_ledger(${fullLockName(LOCK)}, ${id})`.execute(db);
    const [row] = rows;
    if (!row) throw new Error("The shadow ledger is gone.");
    return { ...row, now: Math.max(Number(row.changed_at), Math.floor(given ?? row.read_at.getTime() / 1000)) };
  }

  async function send(caller: { readonly address: string }, given: Call, key: string): Promise<Sent> {
    const call = parseCall(ledger, given, key);
    const address = parseAddress(caller.address);
    const { id, digest } = identify(ledger, call);
    return locked(async (tx, row, now) => {
      const calls = tx.selectFrom("shadow_calls").selectAll().where("caller", "=", address).where("key", "=", key);
      const earlier = await calls.executeTakeFirst();
      if (earlier && earlier.digest !== digest) throw new EscrowRefusal("KEY_REUSED");
      if (earlier) return earlier.result;

      const job = id === undefined ? undefined : await findJob(tx, id);
      const credit = call.type === "withdraw" ? BigInt(await creditOf(tx, call.account)) : 0n;
      const { token, revoked, key_admin: keyAdmin, settlement_key: settlementKey } = row;
      const effect = applyCall({ now, caller: address, token, keyAdmin, settlementKey, revoked, job, credit }, call);
      const events = await recordEffect(tx, effect, now, call.type === "fund" ? call.label : undefined);
      const sent = { transaction: null, events };
      const made = { caller: address, key, digest, result: JSON.stringify(sent) };
      await tx.insertInto("shadow_calls").values(made).execute();
      return sent;
    });
  }

  return {
    ledger,
    now: async () => (await read(null)).now,
    async job(given) {
      const { job, now, revoked } = await read(parseJob(ledger, given));
      return job ? { ...job, now, keyRevoked: revoked.includes(job.key) } : undefined;
    },
    balances: async (account) => ({ credit: await creditOf(db, parseAddress(account)), tokens: null, gas: null }),
    keys: () => ledgerRow(db).then((row) => ({ settlementKey: row.settlement_key, keyAdmin: row.key_admin })),
    isRevoked: async (key) => (await ledgerRow(db)).revoked.includes(parseAddress(key)),
    events: (cursor) => readEvents(db, cursor),
    send,
    // A call is one transaction, so none is ever half done.
    resume: () => Promise.resolve(),
  };
}

/** The job that a call names, and a digest that is equal for calls that a chain would see as the same. */
function identify(ledger: Ledger, call: Call): { id: string | undefined; digest: string } {
  const named = call.type === "fund" ? call.terms : "job" in call ? call.job : undefined;
  const id = named && parseJob(ledger, named);
  const proof = call.type === "claim" ? (call.proof ?? []) : undefined;
  return { id, digest: sha256Hex(JSON.stringify({ ...call, job: id, proof, terms: undefined, label: undefined })) };
}

function ledgerRow(db: Database): Promise<LedgerRow> {
  return db.selectFrom("shadow_ledger").selectAll().executeTakeFirstOrThrow();
}

async function findJob(db: Database, id: string): Promise<Job | undefined> {
  return (await db.selectFrom("shadow_jobs").select("job").where("id", "=", id).executeTakeFirst())?.job;
}

async function creditOf(db: Database, account: string): Promise<string> {
  const row = await db.selectFrom("shadow_credits").select("amount").where("account", "=", account).executeTakeFirst();
  return row?.amount ?? "0";
}

async function databaseTime(db: Database): Promise<number> {
  const time = sql<Date>`clock_timestamp()`.as("time");
  return (await db.selectNoFrom(time).executeTakeFirstOrThrow()).time.getTime() / 1000;
}

async function readEvents(db: Database, cursor = "0"): Promise<EventPage> {
  if (!/^(0|[1-9]\d{0,14})$/.test(cursor)) throw new EscrowRefusal("CURSOR_INVALID");
  const query = db.selectFrom("shadow_events").selectAll().where("id", ">=", cursor).orderBy("id");
  const rows = await query.limit(PAGE + 2).execute();
  // After a restore from a backup, a cursor may be ahead of the ledger, and would skip its next events.
  if (cursor !== "0" && rows.shift()?.id !== cursor) throw new EscrowRefusal("CURSOR_INVALID");
  const events = rows.slice(0, PAGE).map(({ id, change }) => ({ id, ...change }));
  return { events, cursor: events.at(-1)?.id ?? cursor, more: rows.length > PAGE };
}
