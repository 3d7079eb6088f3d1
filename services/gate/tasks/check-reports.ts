import type { z } from "zod";
import type { RunEvidence, TestSets } from "../../verdict/evidence.js";
import { fileDigests, jsonDigest } from "../../verdict/screening/seal.js";
import type { Task } from "../../verdict/task/task.js";
import { MIB } from "../../verdict/tree/limits.js";
import { Denial } from "../denial.js";
import type { RunReport, ScreeningReport } from "./interfaces.js";
import { REPORT_LIMITS } from "./report-schemas.js";

const HINT = "Check that the worker has the server's version, and that it reports on the work that it was given.";

/** Returns a checked copy. No message quotes the report, which names hidden tests. */
export function parseReport<Report>(schema: z.ZodType<Report>, given: unknown): Report {
  const parsed = schema.safeParse(given);
  if (!parsed.success) {
    // Below `delegations`, the names of fields are the task's own.
    const path = parsed.error.issues[0]?.path.slice(0, 2).join(".");
    throw new Denial("REPORT_INVALID", `The report is malformed${path ? `, in ${path}` : ""}.`, HINT);
  }
  if (Buffer.byteLength(JSON.stringify(parsed.data)) <= REPORT_LIMITS.bytes) return parsed.data;
  const message = `The report is larger than ${REPORT_LIMITS.bytes / MIB} MiB.`;
  throw new Denial("REPORT_TOO_LARGE", message, "The task needs fewer tests or fewer runs.");
}

export function checkScreening(task: Task, { seal, runs }: ScreeningReport): void {
  if (jsonDigest(fileDigests(task, seal.salt)) !== jsonDigest(seal.files)) mismatch("Its seal is of other files.");
  const fit = seal.environment !== null && seal.tests.hidden.length > 0;
  if (seal.admitted && (!fit || seal.diagnostics.some(({ severity }) => severity === "error"))) {
    mismatch("It admits a task that has an error, no environment or no hidden test.");
  }
  checkTests(seal.tests, [...runs.base, ...runs.reference]);
}

export function checkRun(tests: TestSets, { runs, control }: RunReport): void {
  checkTests(tests, control ? [...runs, control] : runs);
}

export function checkTests({ hidden, regression, inProcess }: TestSets, runs: readonly RunEvidence[]): void {
  const sealed = new Set([...hidden, ...regression, ...inProcess]);
  for (const { tests } of runs) {
    if (tests.some(({ id }) => !sealed.has(id))) mismatch("It names a test that the seal does not.");
    if (new Set(tests.map(({ id }) => id)).size < tests.length) mismatch("A run lists a test twice.");
  }
}

function mismatch(why: string): never {
  throw new Denial("REPORT_MISMATCH", `The report does not fit its task. ${why}`, HINT);
}
