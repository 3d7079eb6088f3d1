import { HostError } from "../../../sandbox/host-error.js";
import { formatPublicKey } from "../../../verifier-js/crypto/public-key.js";
import { verifyReceipt } from "../../../verifier-js/index.js";
import type { JobView } from "../../client/index.js";
import { writeNew } from "../escrow/write-new.js";
import { readRoot } from "../verify/read-public-key.js";
import { keepCopy } from "./keep-copy.js";
import type { Server } from "./open-server.js";

export interface ReceiptOptions {
  readonly root?: string | undefined;
  readonly out?: string | undefined;
}

export interface SavedReceipt {
  readonly id: string | null;
  readonly path: string;
  /** False if no root is pinned. A receipt that fails the check is an error. */
  readonly verified: boolean;
  readonly development: boolean | null;
}

export async function pinnedRoot({ root }: ReceiptOptions): Promise<string | undefined> {
  return root ? formatPublicKey(await readRoot(root)) : undefined;
}

/** With a root, the receipt must be authentic, and must be about this job, patch and verdict. */
export async function saveReceipt({ client }: Server, job: JobView, options: ReceiptOptions): Promise<SavedReceipt> {
  const root = await pinnedRoot(options);
  const bytes = await client.getReceipt({ job: job.id });
  const kept = await keepCopy("received", bytes, "json");
  const result = root === undefined ? undefined : verifyReceipt(bytes, { root, keys: await client.getKeys() });
  if (result && !result.valid) throw unverified(`${result.message} [${result.code}]`, kept);
  if (result) {
    const about = result.service?.job === job.id && result.statement.subject[0].digest.sha256 === job.patch;
    // A receipt is issued a moment before its verdict is posted.
    const posted = job.receipt === null || (result.id === job.receipt && result.verdict === job.verdict);
    if (!about || !posted) throw unverified("It is authentic, but not for this job, patch and verdict.", kept);
  }
  if (options.out !== undefined) await writeNew(options.out, [bytes]);
  return {
    id: result?.id ?? job.receipt,
    path: options.out ?? kept,
    verified: result !== undefined,
    development: result?.development ?? null,
  };
}

export function describeReceipt({ path, verified, development }: SavedReceipt): string[] {
  const keys = development ? ", which is a development key" : "";
  const standing = verified
    ? `It is authentic under your root${keys}.`
    : "It was not verified: give the operator's root key with --root or FIXBOND_ROOT.";
  return [`Receipt: ${path}`, standing];
}

function unverified(why: string, path: string): HostError {
  const hint = `Do not rely on the service's verdict. Check your root, and tell the operator. The file is in ${path}.`;
  return new HostError("RECEIPT_UNVERIFIED", `The service's receipt does not verify. ${why}`, hint);
}
