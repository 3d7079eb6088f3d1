import { Refusal } from "../../verdict/diagnostic.js";
import { MIB } from "../../verdict/tree/limits.js";

export const PREDICTION_LIMITS = {
  bytes: 256 * MIB,
  rows: 100_000,
  /** Each has a report that lists every task. */
  models: 1000,
  /** Of an instance id or a model's name. */
  nameLength: 1000,
} as const;

export function checkFileSize(bytes: number): void {
  if (bytes > PREDICTION_LIMITS.bytes) throw tooLarge(`are larger than ${PREDICTION_LIMITS.bytes / MIB} MiB`);
}

export function checkRowCount(rows: number): void {
  if (rows > PREDICTION_LIMITS.rows) throw tooLarge(`have more than ${PREDICTION_LIMITS.rows} rows`);
}

export function checkModelCount(models: number): void {
  if (models > PREDICTION_LIMITS.models) throw tooLarge(`name more than ${PREDICTION_LIMITS.models} models`);
}

function tooLarge(cause: string): Refusal {
  return new Refusal("PREDICTIONS_TOO_LARGE", `The predictions ${cause}.`, {
    hint: "Split the file, or keep only instance_id, model_name_or_path and model_patch in each row.",
  });
}
