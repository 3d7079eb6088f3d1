import type { Diagnostic } from "../../verdict/diagnostic.js";
import { checkModelCount, PREDICTION_LIMITS } from "./limits.js";
import { isRecord, malformed, type Row, splitRows } from "./split-rows.js";

export interface Prediction {
  readonly id: string;
  readonly model: string;
  /** Empty for a null, blank or absent patch. A diagnostic for one that cannot be read. */
  readonly patch: string | Diagnostic;
}

export interface Predictions {
  /** One for each model and id. */
  readonly predictions: readonly Prediction[];
  /** Errors are rows that name no instance. */
  readonly diagnostics: readonly Diagnostic[];
}

interface Named extends Omit<Prediction, "model"> {
  readonly model: string | undefined;
  readonly place: string;
}

const UNNAMED = "unnamed";
const NAME_RULE = `a text of 1 to ${PREDICTION_LIMITS.nameLength} characters`;

/** Reads SWE-bench's predictions. Only a file without one usable row is refused. */
export function parsePredictions(bytes: Uint8Array): Predictions {
  const diagnostics: Diagnostic[] = [];
  const rows = splitRows(bytes).flatMap((row) => {
    const named = readRow(row, diagnostics);
    if (typeof named !== "string") return [named];
    diagnostics.push(invalid(row.place, named));
    return [];
  });
  if (rows.length === 0) throw malformed(diagnostics[0]?.message.slice(0, -1) ?? "it has no rows");

  const [first = UNNAMED, ...others] = new Set(rows.flatMap(({ model }) => model ?? []));
  checkModelCount(others.length + 1);
  const latest = new Map<string, Prediction & { place: string }>();
  for (const { id, model = others.length === 0 ? first : UNNAMED, patch, place } of rows) {
    const key = JSON.stringify([model, id]);
    const earlier = latest.get(key);
    if (earlier) {
      const message = `${place} has the same instance and model as ${earlier.place}, and takes its place.`;
      diagnostics.push({ code: "PREDICTION_REPEATED", severity: "warning", message });
    }
    latest.set(key, { id, model, patch, place });
  }
  return { predictions: [...latest.values()].map(({ id, model, patch }) => ({ id, model, patch })), diagnostics };
}

/** Returns the row, or what is wrong with it. */
function readRow(row: Row, diagnostics: Diagnostic[]): Named | string {
  if ("fault" in row) return row.fault;
  const { place, key, value } = row;
  const fields = isRecord(value) ? value : {};
  const id = nameOf(fields.instance_id ?? key);
  if (!isRecord(value)) {
    const fault = "is not a JSON object";
    return id === undefined ? fault : { id, model: undefined, place, patch: invalid(place, fault) };
  }
  if (id === undefined) return `has no instance_id, which must be ${NAME_RULE}`;

  const { model_name_or_path: stated, model_patch: patch } = fields;
  const named = { id, model: nameOf(stated), place };
  const spoiled = (fault: string): Named => ({ ...named, patch: invalid(place, fault) });
  if (named.model === undefined && (stated ?? "") !== "") {
    return spoiled(`has a model_name_or_path that is not ${NAME_RULE}`);
  }
  if (patch === undefined) {
    const message = `${place} has no model_patch, and counts as an empty patch.`;
    diagnostics.push({ code: "PREDICTION_HAS_NO_PATCH", severity: "warning", message });
  }
  if (patch === undefined || patch === null) return { ...named, patch: "" };
  if (typeof patch !== "string") return spoiled("has a model_patch that is neither text nor null");
  if (/\p{Surrogate}/u.test(patch)) return spoiled("has a model_patch with half of a surrogate pair");
  return { ...named, patch: patch.trim() === "" ? "" : patch };
}

function nameOf(value: unknown): string | undefined {
  const name = typeof value === "string" ? value.trim() : Number.isSafeInteger(value) ? String(value) : "";
  return name !== "" && name.length <= PREDICTION_LIMITS.nameLength ? name : undefined;
}

function invalid(place: string, fault: string): Diagnostic {
  return { code: "PREDICTION_INVALID", severity: "error", message: `${place} ${fault}.` };
}
