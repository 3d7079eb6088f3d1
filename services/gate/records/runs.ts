import type { Database } from "../../store/database.js";
import type { RunEvidence } from "../../verdict/evidence.js";
import type { RunReport } from "../tasks/interfaces.js";
import type {} from "./tables.js";

const isFault = (run: RunEvidence | null): boolean => run?.ending === "sandbox_fault";

export function hasFault({ runs, control }: RunReport): boolean {
  return [...runs, control].some(isFault);
}

/**
 * The first attempt without a sandbox fault, or else the last. It takes in the finished runs of all the others, so
 * that neither a fault nor two workers at once can give a flaky patch a second chance.
 */
export async function standingReport(db: Database, job: string): Promise<RunReport | undefined> {
  const rows = await db
    .selectFrom("gate_runs")
    .select("report")
    .where("job", "=", job)
    .orderBy("certificate")
    .execute();
  const reports = rows.flatMap(({ report }) => (report === null ? [] : [JSON.parse(report) as RunReport]));
  const standing = reports.find((report) => !hasFault(report)) ?? reports.at(-1);
  if (!standing) return undefined;
  const others = reports.filter((report) => report !== standing).flatMap(({ runs }) => runs);
  return { ...standing, runs: [...others.filter((run) => !isFault(run)), ...standing.runs] };
}

/** Whether an attempt has ended without a sandbox fault, so that no other is needed. */
export async function hasFinishedRun(db: Database, job: string): Promise<boolean> {
  const report = await standingReport(db, job);
  return report !== undefined && !hasFault(report);
}
