import type { SandboxDescription } from "../../sandbox/sandbox.js";
import type { Predicate } from "../../verifier-js/format/statement.js";
import type { Verifier } from "../../verifier-js/verify.js";
import { jsonDigest, type Seal } from "../verdict/screening/seal.js";

/** These say more about the host at that moment than about the patch. */
const WORTH_REPEATING: readonly string[] = ["SANDBOX_FAULT", "CONTROL_FAILED"];

interface Question {
  readonly patch: Uint8Array;
  readonly seal: Seal;
  readonly sandbox: SandboxDescription;
}

/** What an earlier run's receipt says, if it is authentic and answers exactly this question. */
export function standingVerdict(verify: Verifier, receipt: Uint8Array, question: Question): Predicate | undefined {
  const result = verify(receipt, { patch: question.patch });
  if (!result.valid) return undefined;
  const { predicate } = result.statement;
  const same = predicate.task.digest === jsonDigest(question.seal) && predicate.sandbox.name === question.sandbox.name;
  return same && !WORTH_REPEATING.includes(predicate.reason) ? predicate : undefined;
}
