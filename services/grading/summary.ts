import type { Diagnostic } from "../verdict/diagnostic.js";
import type { Grade } from "./grade.js";

type Counted = Grade["status"] | "submitted" | "completed";

/** SWE-bench's report on one model, in its second schema, with `inconclusive` added. */
export type ModelReport = Readonly<
  { model_name_or_path: string; total_instances: number; schema_version: 2 } & Record<`${Counted}_instances`, number> &
    Record<`${Counted | "incomplete"}_ids`, readonly string[]>
>;

/** With one model, the summary is also that model's report, so that tools made for SWE-bench can read it. */
export interface Summary extends Partial<ModelReport> {
  readonly models: readonly ModelReport[];
  readonly results: readonly Grade[];
  /** About the file's rows. */
  readonly diagnostics: readonly Diagnostic[];
}

export function summarise(
  taskIds: readonly string[],
  grades: readonly Grade[],
  diagnostics: readonly Diagnostic[],
): Summary {
  const keyOf = (grade: Grade): string => `${grade.model_name_or_path}\0${grade.instance_id}`;
  const results = grades.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const byModel = new Map(results.map((grade) => [grade.model_name_or_path, [] as Grade[]]));
  for (const grade of results) byModel.get(grade.model_name_or_path)?.push(grade);
  const models = [...byModel].map(([model, own]) => reportOn(model, own, taskIds));
  return { ...(models.length === 1 ? models[0] : {}), models, results, diagnostics };
}

/** `settled`: every row has a PASS, a FAIL or no patch. `faulty`: the host failed on some row. */
export function standingOf({ results, diagnostics }: Summary): "settled" | "open" | "faulty" {
  if (results.some((grade) => grade.status === "error" && grade.host_fault)) return "faulty";
  const open = results.some(({ status }) => status === "error" || status === "inconclusive");
  return open || diagnostics.some(({ severity }) => severity === "error") ? "open" : "settled";
}

function reportOn(model: string, grades: readonly Grade[], taskIds: readonly string[]): ModelReport {
  const idsOf = (...statuses: Grade["status"][]): string[] =>
    grades.filter(({ status }) => statuses.includes(status)).map(({ instance_id }) => instance_id);
  const submitted = new Set(grades.map(({ instance_id }) => instance_id));
  const ids = {
    completed_ids: idsOf("resolved", "unresolved", "inconclusive"),
    incomplete_ids: taskIds.filter((id) => !submitted.has(id)),
    submitted_ids: [...submitted],
    resolved_ids: idsOf("resolved"),
    unresolved_ids: idsOf("unresolved"),
    inconclusive_ids: idsOf("inconclusive"),
    empty_patch_ids: idsOf("empty_patch"),
    error_ids: idsOf("error"),
  };
  return {
    model_name_or_path: model,
    total_instances: taskIds.length,
    submitted_instances: submitted.size,
    completed_instances: ids.completed_ids.length,
    resolved_instances: ids.resolved_ids.length,
    unresolved_instances: ids.unresolved_ids.length,
    inconclusive_instances: ids.inconclusive_ids.length,
    empty_patch_instances: ids.empty_patch_ids.length,
    error_instances: ids.error_ids.length,
    ...ids,
    schema_version: 2,
  };
}
