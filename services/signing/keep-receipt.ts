import { accessSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { IssuedReceipt } from "./release-receipt.js";
import { Refusal } from "../verdict/diagnostic.js";
import type { Evidence } from "../verdict/evidence.js";
import { writeWhole } from "../verdict/write-whole.js";

export interface KeptReceipt {
  readonly id: string;
  readonly path: string;
  /** The file with the evidence, which names hidden tests. */
  readonly evidence: string;
}

export function requireWritable(out: string): void {
  try {
    const existing = statSync(out, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error("it is a folder");
    accessSync(existing ? out : dirname(out), constants.W_OK);
  } catch (cause) {
    throw unwritable(out, cause, "Give --out a file in a folder that exists and that you can write to.");
  }
}

/** Stores the receipt in the data folder first, so that a verdict is never lost to a bad `--out`. */
export function keepReceipt(home: string, { id, text }: IssuedReceipt, evidence: Evidence, out?: string): KeptReceipt {
  const folder = join(home, "receipts");
  const kept = { id, path: join(folder, `${id}.json`), evidence: join(folder, `${id}.evidence.json`) };
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeWhole(kept.evidence, JSON.stringify(evidence), 0o600);
  writeWhole(kept.path, text, 0o644);
  if (out === undefined) return kept;
  try {
    writeFileSync(out, text);
  } catch (cause) {
    throw unwritable(out, cause, `The receipt is safe in ${kept.path}.`);
  }
  return { ...kept, path: out };
}

function unwritable(path: string, cause: unknown, hint: string): Refusal {
  const { code, message } = cause as NodeJS.ErrnoException;
  const why = code === "ENOENT" ? "its folder does not exist" : message;
  return new Refusal("OUT_UNWRITABLE", `Cannot write the receipt to ${path}: ${why}.`, { hint, path }, { cause });
}
