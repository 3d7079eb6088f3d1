import type { SandboxDescription } from "../../../sandbox/sandbox.js";
import type { Decision } from "../decide.js";
import type { Evidence } from "../evidence.js";
import type { Seal } from "../screening/seal.js";

/** One patch, judged: all that a receipt is made from. */
export interface Judgement {
  readonly seal: Seal;
  /** SHA-256 of the patch as submitted. */
  readonly patchDigest: string;
  /** The digest of the tree that ran. */
  readonly candidateTree: string;
  /** The code of each repair that the patch needed. */
  readonly repairs: readonly string[];
  /** Tests and test settings that the patch edited, and that were taken from the task instead. */
  readonly setAside: readonly string[];
  readonly sandbox: SandboxDescription;
  readonly evidence: Evidence;
  readonly decision: Decision;
}
