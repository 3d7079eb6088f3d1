import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkStatement } from "../../../verifier-js/checks/statement.js";
import type { Context } from "../../gate/actions/actions.js";
import { NO_ADDRESS } from "../../gate/actions/value-types.js";
import { setAddressOfAccount } from "../../gate/records/people.js";
import { receiptPart } from "../../gate/records/receipts.js";
import { explainedAnswers } from "../../gate/records/second-checks.js";
import { issueReceipt, postVerdict, uploadPatch } from "../../gate/steps/judge-job.js";
import { requireJob } from "../../gate/steps/require-job.js";
import { runPatch } from "../../gate/steps/work-here.js";
import { runForGate } from "../../gate/tasks/run-for-gate.js";
import type { IssuedReceipt } from "../../signing/release-receipt.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readPatch } from "../../verdict/patch/read-patch.js";
import { writeWhole } from "../../verdict/write-whole.js";
import { requireWritable } from "../../signing/keep-receipt.js";
import { nameJob } from "../escrow/name-job.js";
import { printJson, printLines } from "../output.js";
import { describeState, stateOf } from "./describe-state.js";
import { unwritable } from "./out-file.js";
import { type AtTheGate, type GateCommandOptions, withGate } from "./with-gate.js";

export interface JudgeOptions extends GateCommandOptions {
  readonly patchMissing?: true;
  readonly out?: string;
}

const STATUS = { PASS: 0, FAIL: 1, INCONCLUSIVE: 2 } as const;

/** Runs `fixbond gate judge`, and returns its exit status. Run again, it goes on from where it stopped. */
export async function judge(argument: string, path: string | undefined, options: JudgeOptions): Promise<number> {
  // A forgotten argument must not cost an agent its deposit.
  if ((path === undefined) !== (options.patchMissing === true)) {
    throw new Refusal("USAGE", "Give either the patch or --patch-missing.", { hint: "Add --help to see examples." });
  }
  const { id } = await nameJob(argument);
  const patch = path === undefined ? undefined : await readPatch(path);
  if (options.out !== undefined) requireWritable(options.out);

  const report = await withGate(options, async (at) => {
    const { gate, db, progress } = at;
    const service = await upload(at, id, patch);
    // Its settings may be refused, which is better known before the run. Any other trouble is the gate's to weigh.
    await at.secondCheck().catch((error: unknown) => {
      if (error instanceof Refusal) throw error;
    });
    at.signal?.throwIfAborted();
    if (patch) {
      // Before an attempt is spent.
      const host = await at.host();
      await runPatch(
        gate,
        service,
        id,
        (sealed, bytes) => runForGate(sealed, bytes, host),
        host.sandbox.description.name,
      );
    }
    progress.step("Issuing the receipt");
    const { message, ...issued } = await issueReceipt(gate, service, id);
    const receipt = keep(at.home, issued, options.out);
    progress.step("Posting the verdict");
    await postVerdict(gate, service, message);
    const { verdict, reason, counts, task } = checkStatement(await receiptPart(db, id, "payload")).predicate;
    const answers = await explainedAnswers(db, at.tasks, task.digest, id);
    const doubt = answers.find((one) => one.channel === "verdict" && one.opinion !== "agree");
    const secondCheck = { opinion: doubt?.opinion ?? "agree", reason: doubt?.reason ?? null };
    return { verdict, reason, counts, receipt, secondCheck, ...stateOf(await requireJob(gate, service, id)) };
  });

  const { verdict, reason, counts, receipt, secondCheck } = report;
  const own = (what: "passed" | "total"): number => counts.regression[what] + counts.inProcess[what];
  const tests = `${counts.hidden.passed} of ${counts.hidden.total} hidden and ${own("passed")} of ${own("total")} regression`;
  if (options.json) printJson(report);
  else {
    printLines([
      `${verdict} (${reason}): ${counts.runs === 0 ? "nothing ran" : `${tests} tests passed in every run`}.`,
      ...(secondCheck.reason === null ? [] : [`Second check: ${secondCheck.opinion}. ${secondCheck.reason}`]),
      describeState(report),
      `Receipt: ${receipt.path}`,
    ]);
  }
  return STATUS[verdict];
}

/** With no server there are no accounts, so the operator hands the patch in under the claiming agent's address. */
async function upload({ gate, db, operator }: AtTheGate, job: string, patch: Uint8Array | undefined): Promise<Context> {
  const agent = (await requireJob(gate, operator, job)).agent ?? NO_ADDRESS;
  if (patch) {
    const actor = `operator-for:${agent}`;
    await setAddressOfAccount(db, actor, agent);
    await uploadPatch(gate, { ...operator, actor, role: "agent", agent }, job, patch);
  }
  return { ...operator, role: "service", agent };
}

function keep(home: string, { id, text }: IssuedReceipt, out: string | undefined): { id: string; path: string } {
  const path = join(home, "receipts", `${id}.json`);
  mkdirSync(join(home, "receipts"), { recursive: true, mode: 0o700 });
  writeWhole(path, text, 0o644);
  if (out === undefined) return { id, path };
  try {
    writeFileSync(out, text);
    return { id, path: out };
  } catch (cause) {
    throw unwritable(out, cause, `The receipt is safe in ${path}. Run the command again to post its verdict.`);
  }
}
