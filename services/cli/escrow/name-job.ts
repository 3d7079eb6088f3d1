import { existsSync } from "node:fs";
import { jobId, type Terms } from "../../../verifier-js/format/terms.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readTermsFile, type SignedTerms } from "./terms-file.js";

export interface NamedJob {
  readonly id: string;
  /** What `Escrow` takes: the terms if they are at hand, and otherwise the id. */
  readonly job: string | Terms;
  readonly file?: SignedTerms;
}

/** A job as a command line gives it: its id, with or without 0x, or its terms file. */
export async function nameJob(argument: string): Promise<NamedJob> {
  const [, digits = ""] = /^(?:0x)?([0-9a-f]+)$/i.exec(argument.trim()) ?? [];
  if (digits.length === 64) return { id: digits.toLowerCase(), job: digits.toLowerCase() };
  if (digits !== "" && !existsSync(argument)) {
    throw new Refusal("JOB_ID_INVALID", `A job's id has 64 hex digits, and this has ${digits.length}.`, {
      hint: "Give the whole id, or the job's terms file.",
    });
  }
  const file = await readTermsFile(argument);
  return { id: jobId(file.terms), job: file.terms, file };
}
