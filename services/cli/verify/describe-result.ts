import type { VerificationResult, Verified } from "../../../verifier-js/index.js";
import { describeFairness } from "../../../verifier-js/words/fairness.js";
import { describeSandbox } from "../../../verifier-js/words/isolation.js";
import { describeErrata } from "./describe-errata.js";
import { describeService } from "./describe-service.js";

const DEVELOPMENT = "DEVELOPMENT KEYS: their root lies unprotected on the host that signed. Do not pay on this.";

export function describeResult(result: VerificationResult): string[] {
  const lines = result.valid
    ? describeVerified(result)
    : [`Not verified: ${result.message} [${result.code}]`, `  hint: ${result.hint}`];
  return result.development ? [...lines, DEVELOPMENT] : lines;
}

function describeVerified({
  statement: { subject, predicate },
  checked,
  key,
  service,
  decision,
  ...result
}: Verified): string[] {
  const { counts, task, sandbox } = predicate;
  const tally = (name: string, { passed, total }: typeof counts.hidden): string => `${passed} of ${total} ${name}`;
  const tallies = [tally("hidden", counts.hidden), tally("regression", counts.regression)];
  if (counts.inProcess.total > 0) tallies.push(tally("in-process", counts.inProcess));
  const runs = counts.runs === 1 ? "1 run" : `each of ${counts.runs} runs`;
  const { strength = null, warnings } = task;
  const standing = task.proven ? "proven" : task.admitted ? "unproven" : "not admitted";
  const rows: [string, string][] = [
    ["receipt", result.id],
    ["patch", `${subject[0].digest.sha256} ${checked.patch ? "(matches the file)" : "(compare with --patch)"}`],
    ["task", `${task.digest} ${checked.task ? "(matches the folder)" : "(compare with --task)"}`],
    ["screening", `${standing}; ${task.approved ? "a" : "no"} person approved the tests`],
    ...(warnings === undefined ? [] : [["fairness", describeFairness({ strength, warnings })] as [string, string]]),
    ["tests", counts.runs === 0 ? "none ran" : `${tallies.join(", ")} passed in ${runs}`],
    ["sandbox", counts.runs === 0 ? "none" : describeSandbox(sandbox)],
    ...(sandbox.image === undefined ? [] : [["image", sandbox.image] as [string, string]]),
    ["issued", `${result.issuedAt} by the ${key.role} key ${key.id.slice(0, 16)}`],
    ["revocations", `known up to ${result.revocationsKnownUntil}`],
    ...(service ? describeService(service) : []),
  ];
  if (decision) {
    // Quoted, so that a line break in the reviewer's text cannot pass for a row.
    rows.push(["decision", `${decision.outcome}, signed by the reviewer: ${JSON.stringify(decision.reasonText)}`]);
  }
  return [
    `Authentic: ${result.verdict} (${result.reason})`,
    ...rows.map(([name, value]) => `  ${name.padEnd(12)} ${value}`),
    ...describeErrata(result),
  ];
}
