import { formatPublicKey } from "../../../verifier-js/crypto/public-key.js";
import { MAX_ERRATA_BYTES } from "../../../verifier-js/format/erratum.js";
import { type Verdict, type VerificationResult, verifyReceipt } from "../../../verifier-js/index.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readExportedTask } from "./read-exported-task.js";
import { readFileStart } from "./read-file-start.js";
import { readRoot } from "./read-public-key.js";

// Far above what `check` takes, so a patch that is cut short here has no receipt anyway.
const MAX_PATCH_BYTES = 256 * 1024 * 1024;

export interface VerifyArguments {
  /** A public key, or a file that holds one. */
  readonly root: string;
  readonly keys?: string | undefined;
  readonly patch?: string | undefined;
  readonly task?: string | undefined;
  readonly decision?: string | undefined;
  readonly errata?: string | undefined;
  readonly expect?: Verdict | undefined;
}

/** Verifies a receipt against files named on a command line. Throws a `Refusal` if one cannot be read. */
export async function verifyFiles(receipt: string, args: VerifyArguments): Promise<VerificationResult> {
  if ([receipt, args.keys, args.patch, args.decision, args.errata].filter((path) => path === "-").length > 1) {
    throw new Refusal("USAGE", "Only one file can come from standard input.", { hint: "Name the others." });
  }
  const root = formatPublicKey(await readRoot(args.root));
  return verifyReceipt(await readFileStart(receipt, "the receipt"), {
    root,
    keys: args.keys === undefined ? undefined : await readFileStart(args.keys, "the key list"),
    patch: args.patch === undefined ? undefined : await readFileStart(args.patch, "the patch", MAX_PATCH_BYTES),
    task: args.task === undefined ? undefined : await readExportedTask(args.task),
    decision: args.decision === undefined ? undefined : await readFileStart(args.decision, "the decision"),
    errata: args.errata === undefined ? undefined : await readFileStart(args.errata, "the errata", MAX_ERRATA_BYTES),
    expect: args.expect,
  });
}
