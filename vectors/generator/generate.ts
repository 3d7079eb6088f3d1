import { type Entry, sha256, type Tree } from "../../services/verdict/tree/tree.js";
import type { ReceiptFile } from "../../verifier-js/format/receipt-file.js";
import type { ErrorCode, Statement } from "../../verifier-js/index.js";
import { bindingCases, boundFiles } from "./cases/bindings.js";
import { decisionCases } from "./cases/decisions.js";
import { errataCases } from "./cases/errata.js";
import { fileCases } from "./cases/files.js";
import { isolationCases } from "./cases/isolation.js";
import { journalCases } from "./cases/journal-proofs.js";
import { keyListCases } from "./cases/key-lists.js";
import { serviceCases } from "./cases/service.js";
import { settlementCases } from "./cases/settlements.js";
import { signatureCases } from "./cases/signatures.js";
import { statementCases } from "./cases/statements.js";
import { stolenKeyCases } from "./cases/stolen-keys.js";
import { verdictCases } from "./cases/verdicts.js";
import { ROOT } from "./keys.js";
import type { ManifestCase } from "./manifest.js";
import { entry } from "./task.js";
import type { Vector } from "./vector.js";

/** What `generateVectors` writes in vectors/. */
export const GENERATED = ["manifest.json", "receipts", "key-lists", "decisions", "errata", "patches", "tasks"];

const BEFORE_LIST: readonly ErrorCode[] = [
  "ROOT_INVALID",
  "INPUT_TOO_LARGE",
  "ENCODING_INVALID",
  "JSON_TOO_DEEP",
  "JSON_INVALID",
  "JSON_DUPLICATE_KEY",
  "RECEIPT_MALFORMED",
  "ROOT_MISMATCH",
  "KEY_LIST_SIGNATURE_INVALID",
  "KEY_LIST_MALFORMED",
];

/** Every file of the vectors. It reads no clock and draws nothing at random. */
export function generateVectors(): Tree {
  const files = new Map(boundFiles);
  const paths = new Map<string, string>();
  // Cases that need the same bytes share a file, named after the first of them.
  const save = (folder: string, name: string, content: Vector["receipt"]): string => {
    const file = fileOf(content);
    const identity = `${folder} ${sha256(file.content)}`;
    const path = paths.get(identity) ?? `${folder}/${name}.json`;
    paths.set(identity, path);
    files.set(path, file);
    return path;
  };
  const all = [
    ...verdictCases,
    ...fileCases,
    ...statementCases,
    ...keyListCases,
    ...signatureCases,
    ...bindingCases,
    ...serviceCases,
    ...isolationCases,
    ...journalCases,
    ...settlementCases,
    ...stolenKeyCases,
    ...decisionCases,
    ...errataCases,
  ];
  const cases = all.map((vector): ManifestCase => {
    const { name, padTo, root = ROOT, patch, task, expect } = vector;
    const receipt = save("receipts", name, vector.receipt);
    const keys = vector.keys === undefined ? undefined : save("key-lists", name, vector.keys);
    const decision = vector.decision === undefined ? undefined : save("decisions", name, vector.decision);
    const errata = vector.errata === undefined ? undefined : save("errata", name, vector.errata);
    return { name, receipt, padTo, root, keys, decision, errata, patch, task, expect, result: resultOf(vector) };
  });
  return files.set("manifest.json", entry(`{"cases": [\n${cases.map((one) => JSON.stringify(one)).join(",\n")}\n]}\n`));
}

function fileOf(content: Vector["receipt"]): Entry {
  return entry(typeof content === "string" || content instanceof Uint8Array ? content : `${JSON.stringify(content)}\n`);
}

function resultOf({ code, receipt, sameAs, development, reports }: Vector): ManifestCase["result"] {
  if (code !== "valid") {
    const usual = BEFORE_LIST.includes(code) ? null : false;
    return { valid: false, development: development === undefined ? usual : development, code };
  }
  const payload = Buffer.from(((sameAs ?? receipt) as ReceiptFile).envelope.payload, "base64");
  const { verdict, reason } = (JSON.parse(payload.toString()) as Statement).predicate;
  return { valid: true, development: development ?? false, id: sha256(payload), verdict, reason, ...reports };
}
