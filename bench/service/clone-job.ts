import { randomBytes } from "node:crypto";
import { sql } from "kysely";
import type { Database, Transaction } from "../../services/store/database.js";
import { lockUntilEnd } from "../../services/store/lock-until-end.js";
import type { JobView } from "../../services/wire/job.js";
import { jobId } from "../../verifier-js/format/terms.js";

/** Each after those that it refers to. */
const TABLES = [
  ...["jobs", "job_events", "work", "gate_terms", "gate_certificates", "gate_uploads", "task_secrets"],
  ...["shadow_jobs", "shadow_events", "shadow_calls"],
];

/**
 * Copies every row that names an open or a queued job, giving each copy its own salt, id and agent, and returns the
 * ids. The journal gets no entries, and a copy's patch cannot be decrypted, so no worker may be given one.
 */
export async function cloneJob(db: Database, job: JobView, count: number): Promise<string[]> {
  const copies = Array.from({ length: count }, () => {
    const salt = randomBytes(32).toString("hex");
    return { id: jobId({ ...job.terms, salt }), salt, agent: `0x${randomBytes(20).toString("hex")}` };
  });
  await db.transaction().execute(async (tx) => {
    await lockUntilEnd(tx, "shadow ledger");
    for (const table of TABLES) await cloneRows(tx, table, job, JSON.stringify(copies));
    // The copies' records already show their events.
    await sql`update ledger_cursors set cursor = (select max(id)::text from shadow_events)`.execute(tx);
  });
  // As autovacuum would have by the time that so many had come.
  await sql`vacuum analyze`.execute(db);
  return copies.map(({ id }) => id);
}

async function cloneRows(tx: Transaction, table: string, job: JobView, copies: string): Promise<void> {
  const { rows } = await sql<{ name: string }>`
    select column_name as name from information_schema.columns
    where table_schema = current_schema() and table_name = ${table} and coalesce(column_default, '') not like 'nextval%'
  `.execute(tx);
  const names = rows.map(({ name }) => name);
  // A certificate's request is a digest, which has to differ too.
  const values = names.map((name) => (name === "request" ? sql`md5(request || copy.id)` : sql.id("made", name)));
  const [into, agent] = [sql.table(table), job.agent ?? "no agent"];
  await sql`
    with original as materialized (select to_jsonb(one)::text as text from ${into} one where strpos(one::text, ${job.id}) > 0)
    insert into ${into} (${sql.join(names.map((name) => sql.id(name)))})
    select ${sql.join(values)}
    from jsonb_to_recordset(${copies}) as copy(id text, salt text, agent text), original, jsonb_populate_record(
      null::${into},
      replace(replace(replace(original.text, ${job.id}, copy.id), ${job.terms.salt}, copy.salt), ${agent}, copy.agent)::jsonb
    ) as made
  `.execute(tx);
}
