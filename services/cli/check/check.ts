import { setImmediate as nextTurn } from "node:timers/promises";
import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import { countEvidence } from "../../verdict/counts.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { failuresOf } from "../../verdict/judging/failures.js";
import { judgeCandidate } from "../../verdict/judging/judge-candidate.js";
import { readPatch } from "../../verdict/patch/read-patch.js";
import { sealOf } from "../../verdict/screening/seal-store.js";
import { loadTask } from "../../verdict/task/load-task.js";
import { printJson, printLines } from "../output.js";
import { watched } from "../watched.js";
import { describeCheck, summaryOf } from "./describe-check.js";
import { keepReceipt, requireWritable } from "../../signing/keep-receipt.js";

export interface CheckOptions {
  readonly sandbox: SandboxName;
  readonly out?: string;
  readonly json?: true;
}

const STATUS = { PASS: 0, FAIL: 1, INCONCLUSIVE: 2 } as const;

/** Runs `fixbond check`, and returns its exit status. */
export async function check(folder: string, patch: string, options: CheckOptions): Promise<number> {
  // Whatever can be refused is refused before anything slow starts.
  const task = loadTask(folder);
  const candidate = candidateOf(task, await readPatch(patch));
  if (options.out !== undefined) requireWritable(options.out);

  const { judgement, trials, receipt } = await watched(async (context) => {
    const host = { ...context, sandbox: await openSandbox(options.sandbox, context.home) };
    const seal = await sealOf(task, host);
    const [judged] = await Promise.all([judgeCandidate(task, seal, candidate, host), warmSigner(host.home)]);
    const { issueLocalReceipt } = await import("../../signing/issue-local-receipt.js");
    const issued = await issueLocalReceipt(host.home, judged.judgement);
    return { ...judged, receipt: keepReceipt(host.home, issued, judged.judgement.evidence, options.out) };
  });

  const { decision, evidence, seal, setAside } = judgement;
  const report = {
    ...decision,
    summary: summaryOf(decision, evidence),
    counts: countEvidence(evidence),
    receipt,
    failures: failuresOf(evidence, trials),
    setAside,
    diagnostics: [...seal.diagnostics, ...candidate.repairs],
  };
  if (options.json) printJson(report);
  else printLines(describeCheck(report));
  return STATUS[decision.verdict];
}

/** Loads and checks the keys while the sandboxes start. Signing opens them again, and reports any trouble. */
async function warmSigner(home: string): Promise<void> {
  await nextTurn();
  const { openLocalSigner } = await import("../../signing/keys/open-local-signer.js");
  await openLocalSigner(home, new Date()).catch(() => undefined);
}
