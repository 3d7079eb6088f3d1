import { meetsIsolation } from "../../../verifier-js/format/isolation.js";
import type { Database, Tables, Transaction } from "../../store/database.js";
import type { RunEvidence } from "../../verdict/evidence.js";
import type { KeptReport, RunReport, TaskStore } from "../tasks/interfaces.js";
import type { PatchKey } from "./patches.js";
import type {} from "./tables.js";

/** After this many reports of a sandbox fault, the job is held. */
export const MAX_FAULTS = 3;

const isFault = (run: RunEvidence | null): boolean => run?.ending === "sandbox_fault";
const hasFault = ({ runs, control }: RunReport): boolean => [...runs, control].some(isFault);

export type GrantedRun = Pick<Tables["gate_runs"], "task" | "worker" | "sandbox" | "fault">;

export function findRun(db: Database, { job, run }: { job: string; run: number }): Promise<GrantedRun | undefined> {
  const rows = db.selectFrom("gate_runs").select(["task", "worker", "sandbox", "fault"]).where("job", "=", job);
  return rows.where("run", "=", `${run}`).executeTakeFirst();
}

/** The attempts that have been reported on, in order. */
export function reportedRuns(
  db: Database,
  job: string,
): Promise<{ run: string; patch: string; fault: boolean | null }[]> {
  const rows = db.selectFrom("gate_runs").select(["run", "patch", "fault"]).where("job", "=", job);
  return rows.where("fault", "is not", null).orderBy("run").execute();
}

export async function keepReport(
  tx: Transaction,
  tasks: TaskStore,
  { task, job, run }: { task: string; job: string; run: number },
  report: KeptReport,
): Promise<void> {
  await tasks.within(tx).keep(task, `report ${job} ${run}`, Buffer.from(JSON.stringify(report)));
  const row = tx.updateTable("gate_runs").where("job", "=", job).where("run", "=", `${run}`);
  await row.set({ fault: hasFault(report) }).execute();
}

/** Only those on this patch: after a chain's reorganisation, a job can come back with another. */
export async function openReports(db: Database, tasks: TaskStore, key: PatchKey): Promise<KeptReport[]> {
  const { task, job } = key;
  const reports: KeptReport[] = [];
  for (const { run, patch } of await reportedRuns(db, job)) {
    if (patch !== key.patch) continue;
    reports.push(JSON.parse((await tasks.read(task, `report ${job} ${run}`)).toString()) as KeptReport);
  }
  return reports;
}

/**
 * The first attempt without a sandbox fault, or else the last. It takes in the finished runs of all the others, so
 * that neither a fault nor two workers at once can give a flaky patch a second chance. Its sandbox is the weakest in
 * which any of those ran.
 */
export function standingReport(reports: readonly KeptReport[]): KeptReport | undefined {
  const standing = reports.find((report) => !hasFault(report)) ?? reports.at(-1);
  if (!standing) return undefined;
  const finished = ({ runs }: KeptReport): RunEvidence[] => runs.filter((run) => !isFault(run));
  const others = reports.filter((report) => report !== standing && finished(report).length > 0);
  const sandbox = others.reduce(
    (weakest, other) => (meetsIsolation(other.sandbox.name, weakest.name) ? weakest : other.sandbox),
    standing.sandbox,
  );
  return { ...standing, sandbox, runs: [...others.flatMap(finished), ...standing.runs] };
}

/** Whether the job needs no further attempt: one finished, too many broke, it was given up, or it has a receipt. */
export async function areRunsOver(db: Database, job: string): Promise<boolean> {
  const reported = await reportedRuns(db, job);
  if (reported.length >= MAX_FAULTS || reported.some(({ fault }) => fault === false)) return true;
  const abandoned = db.selectFrom("gate_abandoned").select("job").where("job", "=", job);
  const judged = db.selectFrom("gate_payloads").select("job").where("job", "=", job);
  return (await abandoned.unionAll(judged).executeTakeFirst()) !== undefined;
}
