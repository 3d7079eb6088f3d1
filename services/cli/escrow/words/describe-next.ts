import type { Outcome } from "../../../../verifier-js/format/decision.js";
import { PUBLIC_JOB } from "../../../../verifier-js/format/terms.js";
import type { JobReading, Ledger } from "../../../escrow/escrow.js";
import { BURN } from "../../../escrow/job.js";
import { type Stake, stakesOf } from "../../../escrow/shadow/money.js";
import { nextSteps, type Step } from "../next-steps.js";
import { moment, money } from "./quantities.js";

/** What can happen to a job next, by whom and when. */
export function describeNext(job: JobReading, ledger: Ledger): string[] {
  const { steps, timeOut } = nextSteps(job);
  if (job.deadline === null || timeOut === null) {
    return ledger.kind === "shadow"
      ? ["The job is settled. `fixbond escrow invoices` shows who owes what."]
      : ["The job is settled. Each party collects its credit with `fixbond escrow withdraw`."];
  }
  const deadline = moment(job.deadline, job.now);
  const result =
    timeOut === "held" ? ["  The job goes to its reviewer, since its key was revoked."] : stakes(job, timeOut, ledger);
  if (steps.length === 0) return [`The window closed at ${deadline}. Anyone can settle now:`, ...result];
  const open = steps.map((step) => `  ${describeStep(step, job, ledger)}`);
  return [`Until ${deadline}:`, ...open, "If nothing happens by then, anyone can settle:", ...result];
}

/** Where each amount goes. Only a reviewer can confirm a verdict. */
export function stakes(job: JobReading, outcome: Outcome, ledger: Ledger, confirmed = false): string[] {
  const role = (account: string): string => (account === job.terms.client ? "client" : "agent");
  const fate = ({ from, to }: Stake): string => {
    if (to === BURN) return "is forfeited";
    return from === to ? `goes back to the ${role(to)}` : `goes to the ${role(to)}, ${to}`;
  };
  return stakesOf(job, outcome, confirmed).map(
    (stake) => `  The ${role(stake.from)}'s ${stake.item} of ${money(stake.amount, ledger)} ${fate(stake)}.`,
  );
}

function describeStep({ call, role, address }: Step, { terms }: JobReading, ledger: Ledger): string {
  const who = `The ${role}${address ? `, ${address},` : ""}`;
  switch (call) {
    case "claim": {
      const agent = terms.invited === PUBLIC_JOB ? "Any agent" : "An invited agent";
      return `${agent} can claim it, for a deposit of ${money(terms.deposit, ledger)}.`;
    }
    case "cancel":
      return `${who} can cancel it, and has the bounty back.`;
    case "submit":
      return `${who} must submit a patch.`;
    case "postVerdict":
      return `${who} judges the patch and posts its verdict.`;
    case "dispute":
      return `${who} can dispute the verdict, for a bond of ${money(terms.bond, ledger)}.`;
    case "freeze":
      return `${who} can freeze the job, if it doubts its own verdict.`;
    case "decide":
      return `${who} can decide: pay, refund or unwind.`;
  }
}
