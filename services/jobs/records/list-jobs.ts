import { sql } from "kysely";
import { z } from "zod";
import { Refusal } from "../../verdict/diagnostic.js";
import type { JobState, JobSummary } from "../../wire/job.js";
import { digest } from "../../wire/scalars.js";
import type { Caller } from "../caller.js";
import { decodeCursor, type Page, type PageQuery, toPage } from "../cursor.js";
import { isInvited, type Jobs, selectJobs, type Summarised, SUMMARY_COLUMNS, summaryOf } from "./select-jobs.js";
import type { Reader } from "./visible-job.js";

/** Newest first: by default the jobs that the caller could claim, and with `mine` those to which it is a party. */
export async function listJobs(
  parts: Reader,
  caller: Caller | undefined,
  { state, mine, cursor, limit }: PageQuery & { readonly state?: JobState | undefined; readonly mine: boolean },
): Promise<Page<JobSummary>> {
  if (mine && !caller) {
    throw new Refusal("TOKEN_MISSING", "A list of your own jobs needs a token.", {
      hint: "Send `Authorization: Bearer TOKEN`.",
    });
  }
  let jobs = mine ? ownedBy(selectJobs(parts), caller) : visibleTo(parts, caller);
  if (state) jobs = jobs.where("state", "=", state);
  else if (!mine) jobs = claimable(jobs, caller);
  if (cursor !== undefined) jobs = jobs.where("seq", "<", decodeCursor(cursor, z.string().regex(/^\d{1,18}$/)));
  return pageOf(jobs.orderBy("seq", "desc"), limit, ({ seq }) => seq);
}

/** Nearest deadline first: a reviewer's own holds, or all of them for the operator. */
export async function listHeldJobs(
  parts: Reader,
  caller: Caller,
  { cursor, limit }: PageQuery,
): Promise<Page<JobSummary>> {
  let jobs = ownedBy(selectJobs(parts), caller).where("state", "=", "held");
  if (cursor !== undefined) {
    const [deadline, id] = decodeCursor(cursor, z.tuple([z.number(), digest]));
    jobs = jobs.where((job) => job(job.refTuple("deadline", "jobs.id"), ">", job.tuple(deadline, id)));
  }
  return pageOf(jobs.orderBy("deadline").orderBy("jobs.id"), limit, ({ deadline, id }) => [deadline, id]);
}

// These say in SQL what `standingOf` says of one job, so that an index can find a page.

function visibleTo(parts: Reader, caller: Caller | undefined): Jobs {
  const jobs = selectJobs(parts);
  if (caller?.role === "operator") return jobs;
  const party = partyOf(caller);
  return jobs.where((job) => {
    const own = party ? job(party.column, "=", party.address) : job.lit(false);
    const admitted = job.or([job("public", "=", true), own, isInvited(parts.db, caller)]);
    return job.or([job.and([job("key", "is not", null), admitted]), party?.column === "client" ? own : job.lit(false)]);
  });
}

function ownedBy(jobs: Jobs, caller: Caller | undefined): Jobs {
  if (caller?.role === "operator") return jobs;
  const party = partyOf(caller);
  if (!party) return jobs.where((job) => job.lit(false));
  const own = jobs.where(party.column, "=", party.address);
  return party.column === "client" ? own : own.where("key", "is not", null);
}

function claimable(jobs: Jobs, caller: Caller | undefined): Jobs {
  const open = jobs.where("state", "=", "open").where("key_revoked", "=", false);
  if (caller?.role !== "agent" || caller.address === null) return open;
  return open.where("client", "<>", caller.address).where("reviewer", "<>", caller.address);
}

function partyOf(caller: Caller | undefined): { column: "client" | "agent" | "reviewer"; address: string } | undefined {
  if (!caller?.address || caller.role === "operator" || caller.role === "worker") return undefined;
  return { column: caller.role, address: caller.address };
}

async function pageOf(jobs: Jobs, limit: number, placeOf: (job: Summarised) => unknown): Promise<Page<JobSummary>> {
  const rows = await jobs
    .clearSelect()
    .select(SUMMARY_COLUMNS)
    .select(sql<boolean>`approved_at is not null`.as("approved"))
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, placeOf, (row) => summaryOf(row, row.approved));
}
