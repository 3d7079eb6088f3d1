import { fixFoldersOf } from "../../verdict/task/known-fixes.js";
import type { Task } from "../../verdict/task/task.js";
import { sha256 } from "../../verdict/tree/tree.js";
import type { Action } from "../actions/actions.js";
import { NO_DIGEST } from "../actions/value-types.js";
import { Denial } from "../denial.js";
import { groundsSchema } from "../errata/grounds.js";
import type { Material } from "../gate.js";
import { parseReport } from "../tasks/check-reports.js";
import { challengeReportSchema, runReportSchema, screeningReportSchema } from "../tasks/report-schemas.js";

/** The `bytes` and `files` of task.create. */
export function sizeOfTask(task: Task): { bytes: number; files: number } {
  const { settingsFile, bugReport, reference, repo, hidden } = task;
  const trees = [repo, hidden, ...fixFoldersOf(task).map(([, patches]) => patches)];
  const inTrees = trees.flatMap((tree) => [...tree.values()].map(({ content }) => content));
  const files = [settingsFile, bugReport, ...(reference ? [reference] : []), ...inTrees];
  return { bytes: files.reduce((sum, { length }) => sum + length, 0), files: files.length };
}

/** The policy sees only the parameters, so they must describe the material. Returns just what the action takes. */
export function checkMaterial({ type, parameters }: Action, given: Material): Material {
  const { task, patch, signature, erratum } = given;
  if (type === "task.seal") return { screened: parseReport(screeningReportSchema, given.screened) };
  if (type === "evidence.submit") {
    const report = parseReport(runReportSchema, given.report);
    if (report.sandbox.name === parameters.sandbox) return { report };
  } else if (type === "challenge.report") {
    const challenged = parseReport(challengeReportSchema, given.challenged);
    if (challenged.sandbox === parameters.sandbox) return { challenged };
  } else if (type === "patch.submit") {
    const copy = patch && Buffer.from(patch);
    if (copy?.length === parameters.bytes && sha256(copy) === parameters.patch) return { patch: copy };
  } else if (type === "task.create") {
    const size = task && sizeOfTask(task);
    if (task && size?.bytes === parameters.bytes && size.files === parameters.files) return { task };
  } else if (type === "decision.post") {
    if (signature !== undefined && sha256(signature) === parameters.signature) return { signature };
  } else if (type === "erratum.sign") {
    // Only the gate can know the id, so it is asked for with zeros.
    const grounds = groundsSchema.safeParse(erratum?.grounds).data;
    if (erratum && grounds?.source === parameters.source && parameters.erratum === NO_DIGEST) {
      return { erratum: { key: erratum.key, grounds } };
    }
  } else return {};
  const message = `What came with ${type} is missing, or is not what its parameters describe.`;
  throw new Denial("MATERIAL_MISMATCH", message, "Send it again, with its own digest and size.");
}
