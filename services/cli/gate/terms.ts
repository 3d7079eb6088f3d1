import { randomBytes } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import { jobId, type Terms } from "../../../verifier-js/format/terms.js";
import { describeDemand } from "../../../verifier-js/words/isolation.js";
import { formatAmount, parseAmount, type TokenUnit } from "../../escrow/amounts.js";
import { invitations } from "../../escrow/invitations.js";
import { signTerms } from "../../gate/steps/open-job.js";
import { showScreening } from "../../gate/steps/own-task.js";
import { createTask } from "../../gate/steps/work-here.js";
import { screenForGate } from "../../gate/tasks/screen-for-gate.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Seal } from "../../verdict/screening/seal.js";
import { loadTask } from "../../verdict/task/load-task.js";
import type { Task } from "../../verdict/task/task.js";
import { adviseApproval } from "../advise-approval.js";
import { describeSeal } from "../check/describe-seal.js";
import { readAddress } from "../escrow/read-address.js";
import { formatTermsFile, MAX_INVITED } from "../escrow/terms-file.js";
import { printJson, printLines } from "../output.js";
import { digestIn } from "./name-task.js";
import { requireNewFile, unwritable } from "./out-file.js";
import { type AtTheGate, type GateCommandOptions, withGate } from "./with-gate.js";

type Windows = Pick<Terms, "claimWindow" | "submitWindow" | "verdictWindow" | "disputeWindow" | "reviewWindow">;

export interface TermsOptions extends GateCommandOptions, Windows {
  readonly client: string;
  readonly reviewer: string;
  readonly bounty: string;
  readonly deposit: string;
  readonly bond?: string;
  readonly invite?: readonly string[];
  readonly isolation: Terms["isolation"];
  readonly fundWithin: number;
  readonly out: string;
}

/** Runs `fixbond gate terms`, and returns its exit status. */
export async function terms(argument: string, options: TermsOptions): Promise<number> {
  const task = (existsSync(argument) ? undefined : digestIn(argument)) ?? loadTask(argument);
  const { out, claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow } = options;
  const [client, reviewer] = [readAddress(options.client, "--client"), readAddress(options.reviewer, "--reviewer")];
  const invited = [...new Set((options.invite ?? []).map((agent) => readAddress(agent, "--invite")))];
  if (invited.length > MAX_INVITED)
    throw new Refusal("TOO_MANY_INVITED", `At most ${MAX_INVITED} agents fit the file.`);
  requireNewFile(out);

  const { digest, seal, token, signed } = await withGate(options, async (at) => {
    const { gate, escrow, operator } = at;
    const { chainId, contract, token } = escrow.ledger;
    const money = moneyOf(options, token);
    const created = await sealed(at, task);
    if (!options.json) printLines(describeSeal(created.seal));
    if (!created.seal.admitted) return { ...created, token, signed: undefined };
    const parameters = {
      ...{ chainId, contract, salt: randomBytes(32).toString("hex"), task: created.digest, client, reviewer },
      ...{ invited: invitations(invited).root, token: token.address, ...money },
      fundBy: (await escrow.now()) + options.fundWithin,
      ...{ claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow },
      isolation: options.isolation,
    };
    const commands = [`fixbond gate approve ${created.digest}`, `fixbond gate terms ${created.digest} …`] as const;
    return { ...created, token, signed: await adviseApproval(signTerms(gate, operator, parameters), commands) };
  });

  try {
    if (signed) writeFileSync(out, formatTermsFile({ ...signed, invited }), { flag: "wx" });
  } catch (cause) {
    throw unwritable(out, cause, "Nobody has these terms. Run the command again with another --out.");
  }
  const screening = { admitted: seal.admitted, task: digest, diagnostics: seal.diagnostics };
  if (options.json) printJson({ ...screening, ...(signed && { job: jobId(signed.terms), ...signed, path: out }) });
  else if (signed) printLines(describeTerms(signed.terms, token, out));
  return signed ? 0 : 2;
}

/** Files are screened as a new task. A digest names one that the gate keeps already. */
async function sealed(
  { gate, host, operator }: AtTheGate,
  task: Task | string,
): Promise<{ digest: string; seal: Seal }> {
  if (typeof task === "string") return { digest: task, seal: await showScreening(gate, operator, task) };
  const here = await host();
  return createTask(gate, operator, task, (files) => screenForGate(files, here));
}

function moneyOf(options: TermsOptions, token: TokenUnit): Pick<Terms, "bounty" | "deposit" | "bond"> {
  const bounty = parseAmount(options.bounty, token);
  const bond = options.bond === undefined ? bounty / 10n : parseAmount(options.bond, token);
  return { bounty: `${bounty}`, deposit: `${parseAmount(options.deposit, token)}`, bond: `${bond}` };
}

function describeTerms(signed: Terms, token: TokenUnit, out: string): string[] {
  const amount = (name: "bounty" | "deposit" | "bond"): string =>
    `${name} ${formatAmount(signed[name], token)} ${token.symbol}`;
  return [
    "",
    `Signed terms: ${out}`,
    `  job   ${jobId(signed)}`,
    `  task  ${signed.task}`,
    `  ${amount("bounty")}, ${amount("deposit")}, ${amount("bond")}`,
    `  a patch runs in ${describeDemand(signed.isolation)}`,
    `The client can fund them with \`fixbond escrow fund\` until ${formatTime(new Date(signed.fundBy * 1000))}.`,
  ];
}
