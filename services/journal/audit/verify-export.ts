import { checkKeyList, checkKeyListFile, checkRoot, checkSuccession } from "../../../verifier-js/checks/key-list.js";
import { parseJson } from "../../../verifier-js/encoding/parse-json.js";
import type { Trust } from "../../../verifier-js/index.js";
import { HINTS, Rejection } from "../../../verifier-js/rejection.js";
import { ChainCheck } from "./chain-check.js";
import { type ExportHeader, headerShape } from "./export-header.js";
import { Finding, FINDING_HINTS } from "./finding.js";
import { type Line, readLines } from "./read-lines.js";
import { trustedHeads } from "./trusted-heads.js";

export interface Intact {
  readonly valid: true;
  readonly origin: string;
  readonly size: number;
  readonly root: string;
  /** The sizes of the auditor's own checkpoints. Without one, an export that was cut at an older checkpoint passes. */
  readonly checkedAgainst: readonly number[];
  /** Each listed witness, and the most entries that it vouches for. */
  readonly witnesses: readonly { readonly name: string; readonly size: number | null }[];
  readonly development: boolean;
  readonly revocationsKnownUntil: string;
}

export interface Broken {
  readonly valid: false;
  readonly code: string;
  readonly message: string;
  readonly hint: string;
  /** The first bad entry's index. If the chain was hashed again after it, it may be any up to `lastSuspect`. */
  readonly firstBad: number | null;
  readonly lastSuspect: number | null;
}

/** Audits an export as it streams by. It reads no clock, database or network. */
export async function verifyExport(
  chunks: AsyncIterable<Uint8Array>,
  trust: Trust & { readonly checkpoints?: readonly string[] },
): Promise<Intact | Broken> {
  const lines = readLines(chunks);
  try {
    const header = parseHeader((await lines.next()).value);
    const root = checkRoot(trust.root);
    const embedded = checkKeyList(header.keyList, root, "The export's key list");
    const prevailing = trust.keys === undefined ? embedded : checkKeyListFile(trust.keys, root, "The given key list");
    checkSuccession(embedded, prevailing);
    const { keys, development, issuedAt } = prevailing.list;
    const { heads, ...facts } = trustedHeads(header.checkpoints, trust.checkpoints ?? [], keys);
    const chain = new ChainCheck(heads, facts.size);
    for await (const line of lines) chain.add(line);
    chain.end(header.lastLeaf);
    return { valid: true, ...facts, development, revocationsKnownUntil: issuedAt };
  } catch (error) {
    if (error instanceof Finding) {
      const { code, message, first = null, last = null } = error;
      return { valid: false, code, message, hint: FINDING_HINTS[code], firstBad: first, lastSuspect: last };
    }
    if (!(error instanceof Rejection)) throw error;
    const { code, message } = error;
    return { valid: false, code, message, hint: hintFor(code), firstBad: null, lastSuspect: null };
  } finally {
    await lines.return(undefined);
  }
}

/** The verifier's hints speak of receipts. */
function hintFor(code: Rejection["code"]): string {
  return HINTS[code].includes("receipt")
    ? "Check that the root, the key list and the checkpoints are this journal's."
    : HINTS[code];
}

function parseHeader(line: Line | undefined): ExportHeader {
  let [value, fault]: [unknown, string | undefined] = [undefined, line ? undefined : "it is empty"];
  try {
    if (line) value = parseJson(line.text, "The header");
  } catch {
    fault = "its first line is not a JSON object of at most 4 MiB";
  }
  fault ??= headerShape.fault(value, "header");
  if (fault === undefined) return value as ExportHeader;
  throw new Finding("EXPORT_MALFORMED", `This is not a journal's export: ${fault}.`);
}
