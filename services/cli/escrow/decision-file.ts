import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import type { FileContent } from "../../../verifier-js/encoding/read-json-file.js";
import {
  decisionDigest,
  type DecisionFile,
  decisionFileShape,
  decisionOf,
  MAX_REASON_TEXT,
} from "../../../verifier-js/format/decision.js";
import { unicode } from "../../../verifier-js/format/scalars.js";
import type { Terms } from "../../../verifier-js/format/terms.js";
import { withLock } from "../../../sandbox/with-lock.js";
import { EscrowRefusal } from "../../escrow/refusals.js";
import type { EvmSigner } from "../../signing/signers/signer.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";
import { parseShapedFile } from "./parse-shaped-file.js";
import { writeNew } from "./write-new.js";

export interface SigningOptions {
  readonly out?: string | undefined;
  readonly again?: boolean | undefined;
}

export function parseDecisionFile(content: FileContent, path: string): DecisionFile {
  const hint = "Give the file that the reviewer signed, with nothing changed.";
  return parseShapedFile(content, decisionFileShape, { what: "The decision", code: "DECISION_MALFORMED", hint, path });
}

/** Its hash is signed, so one text must have one spelling, however it was saved. */
export async function readReason(options: { reason?: string; reasonFile?: string }): Promise<string> {
  const { reason, reasonFile } = options;
  const text = reasonFile === undefined ? reason : decodeText(await readFileStart(reasonFile, "the reason"));
  const clean = text?.replace(/\r\n?/g, "\n").trim();
  if (clean && unicode(MAX_REASON_TEXT).fault(clean, "") === undefined) return clean;
  throw new Refusal("REASON_INVALID", `A decision needs a reason: text of 1 to ${MAX_REASON_TEXT} characters.`, {
    hint: "Give --reason, or --reason-file with a file in UTF-8 or UTF-16.",
  });
}

/** Signs a decision, and keeps it in the data folder: a ledger has only the hash of its reason. */
export function signDecision(
  { home, wallet }: { readonly home: string; readonly wallet: EvmSigner },
  terms: Terms,
  unsigned: Omit<DecisionFile, "signature">,
  { out, again }: SigningOptions,
): Promise<{ decision: DecisionFile; path: string }> {
  if (wallet.address !== terms.reviewer) throw new EscrowRefusal("WRONG_CALLER", `the reviewer, ${terms.reviewer},`);
  const folder = join(home, "decisions", unsigned.job);
  const digest = decisionDigest(terms, decisionOf(unsigned));
  const kept = join(folder, `${digest}.json`);
  return withLock(join(home, "decisions", "lock"), async () => {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const earlier = (await readdir(folder)).filter((name) => name.endsWith(".json"));
    if (earlier.length > 0 && !earlier.includes(`${digest}.json`) && !again) {
      throw new Refusal("DECISION_EXISTS", `You have signed another decision for this job, in ${folder}.`, {
        hint: "A signature cannot be taken back, and the first one posted counts. --again signs this one too.",
      });
    }
    const decision = { ...unsigned, signature: await wallet.signDigest(digest) };
    for (const path of out === undefined ? [kept] : [kept, out]) {
      await writeNew(path, [`${JSON.stringify(decision, null, 2)}\n`]);
    }
    return { decision, path: out ?? kept };
  });
}
