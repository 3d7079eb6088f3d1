import type { Grade } from "../../grading/grade.js";
import type { ModelReport, Summary } from "../../grading/summary.js";
import type { Diagnostic } from "../../verdict/diagnostic.js";
import { listed } from "../check/describe-check.js";
import { counted } from "../check/describe-seal.js";
import { diagnosticLines } from "../output.js";

const ROWS_SHOWN = 20;

export function describeRows(diagnostics: readonly Diagnostic[]): string[] {
  const more = diagnostics.length - ROWS_SHOWN;
  const shown = diagnostics.slice(0, ROWS_SHOWN).flatMap(diagnosticLines);
  return more > 0 ? [...shown, `and ${more} more, which the summary lists`] : shown;
}

/** Always one line, so that a prediction cannot forge another's in a log. */
export function describeGrade(grade: Grade): string {
  const start = `${shown(grade.instance_id)} (${shown(grade.model_name_or_path)}): ${grade.status.replace("_", " ")}`;
  if (grade.status === "empty_patch") return start;
  const error = grade.diagnostics.find(({ severity }) => severity === "error");
  const cause = error ? `: ${error.message.replace(/\s+/g, " ").slice(0, 300)} [${error.code}]` : "";
  if (grade.status === "error") return start + cause;
  return `${start}${grade.verdict === "PASS" ? "" : `, ${grade.reason}`}${cause}${grade.resumed ? " (resumed)" : ""}`;
}

export function describeSummary({ models, diagnostics }: Summary): string[] {
  const unread = diagnostics.filter(({ severity }) => severity === "error").length;
  return [...models.flatMap(describeModel), ...(unread > 0 ? [`${counted(unread, "row")} could not be read.`] : [])];
}

function describeModel(report: ModelReport): string[] {
  const lists = {
    unresolved: report.unresolved_ids,
    inconclusive: report.inconclusive_ids,
    "empty patch": report.empty_patch_ids,
    error: report.error_ids,
    "not submitted": report.incomplete_ids,
  };
  const { model_name_or_path: model, resolved_instances: resolved, submitted_instances: submitted } = report;
  return [
    `${shown(model)}: ${resolved} of ${counted(submitted, "prediction")} resolved`,
    ...Object.entries(lists)
      .filter(([, ids]) => ids.length > 0)
      .map(([name, ids]) => `  ${name.padEnd(14)}${String(ids.length).padStart(5)}  ${listed(ids.map(shown))}`),
  ];
}

function shown(name: string): string {
  return /^[\p{L}\p{N}_./:@+-]+$/u.test(name) ? name : JSON.stringify(name).replace(/[\u2028\u2029]/g, " ");
}
