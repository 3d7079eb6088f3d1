import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Refusal } from "../verdict/diagnostic.js";
import type { Failure } from "../verdict/judging/failures.js";
import { fileRefusal } from "../verdict/tree/file-refusal.js";
import { writeWhole } from "../verdict/write-whole.js";
import { fileName } from "./file-name.js";
import type { Prediction } from "./predictions/parse-predictions.js";

/** Where a batch's results go. Its receipts are its only record of what is done. */
export class GradeFolder {
  readonly #path: string;
  /** Also marks the folder as one that grading has written. */
  readonly lockPath: string;
  readonly summaryPath: string;

  constructor(path: string) {
    this.#path = resolve(path);
    this.lockPath = join(this.#path, ".lock");
    this.summaryPath = join(this.#path, "summary.json");
    if (!existsSync(this.lockPath) && existsSync(this.summaryPath)) {
      const message = `${this.summaryPath} was not written by fixbond grade, and would be replaced.`;
      throw new Refusal("OUT_UNWRITABLE", message, { hint: "Give --out another folder.", path });
    }
    try {
      mkdirSync(this.#path, { recursive: true });
      writeFileSync(this.lockPath, "", { flag: "a" });
    } catch (error) {
      throw fileRefusal(error, "OUT_UNWRITABLE", "write", path);
    }
  }

  receiptPath(prediction: Prediction): string {
    return join(this.#folderOf(prediction), "receipt.json");
  }

  receipt(prediction: Prediction): Buffer | undefined {
    const path = this.receiptPath(prediction);
    return existsSync(path) ? readFileSync(path) : undefined;
  }

  /** The receipt comes last, so that where there is one, all three files are whole. */
  keep(prediction: Prediction, patch: string, failures: readonly Failure[], receipt: string): void {
    const folder = this.#folderOf(prediction);
    mkdirSync(folder, { recursive: true });
    writeWhole(join(folder, "patch.diff"), patch, 0o644);
    writeWhole(join(folder, "failures.json"), `${JSON.stringify(failures, null, 2)}\n`, 0o600);
    writeWhole(this.receiptPath(prediction), receipt, 0o644);
  }

  /** Removes what an earlier patch or task left. The data folder still has its receipt. */
  forget(prediction: Prediction): void {
    rmSync(this.receiptPath(prediction), { force: true });
    rmSync(this.#folderOf(prediction), { recursive: true, force: true });
  }

  #folderOf({ model, id }: Prediction): string {
    return join(this.#path, "receipts", fileName(model), fileName(id));
  }
}
