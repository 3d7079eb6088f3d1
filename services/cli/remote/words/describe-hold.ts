import type { HoldView } from "../../../client/index.js";
import type { Ledger } from "../../../escrow/escrow.js";
import { OUTCOMES } from "../../../escrow/job.js";
import { claimWords, findingWords } from "../../../wire/belief-words.js";
import { moment, money } from "../../escrow/words/quantities.js";
import { describeView } from "./describe-view.js";
import { oneLine, quoted, table } from "./table.js";

type Run = HoldView["runs"]["candidate"][number];

export function describeHold(hold: HoldView, ledger: Ledger): string[] {
  const { job, secondCheck, setAside } = hold;
  const opinions = secondCheck.map(({ channel, opinion, reason }) => oneLine(`${channel}: ${opinion}. ${reason}`));
  const refuted = hold.beliefs
    .filter(({ tag }) => tag === "noise")
    .map((belief) => oneLine(`${claimWords(belief)}${belief.test ? `: ${belief.test}` : ""}. ${findingWords(belief)}`));
  const shares = OUTCOMES.map((outcome) => {
    const { client, agent, burnt } = hold.outcomes[outcome];
    return [outcome, ...[client, agent, burnt].map((amount) => money(amount, ledger))];
  });
  return [
    ...describeView(job, ledger),
    ...quoted("The challenge pass refuted", refuted.join("\n")),
    ...quoted("Bug report", job.bugReport),
    ...quoted("The disputing party says", hold.statement),
    ...quoted("The change that ran", hold.diff),
    ...quoted("Set aside, because tests come from the task", setAside.map(oneLine).join("\n")),
    ...quoted("Second check", opinions.join("\n")),
    "",
    ...describeRuns(hold),
    "",
    ...table([["OUTCOME", "TO THE CLIENT", "TO THE AGENT", "FORFEITED"], ...shares]),
    "",
    ...(job.deadline === null
      ? []
      : [`If you do not decide by ${moment(job.deadline, job.now)}, the outcome is ${hold.timeOut}.`]),
    `Replay it with: fixbond review fetch ${job.id} --out held`,
    `Decide with:    fixbond review decide ${job.id} --outcome OUTCOME --reason TEXT`,
  ];
}

/** Each hidden test, and each other test that the candidate did not plainly pass in every run. */
function describeRuns({ tests, runs: { base, reference, candidate, control } }: HoldView): string[] {
  const groups = [base, reference, candidate, control ? [control] : []];
  const marks = groups.map((runs) => runs.map(marksOf));
  const notable = (id: string): boolean => (marks[2] ?? []).some((run) => run.get(id) !== "pass");
  const shown = [...tests.hidden, ...[...tests.regression, ...tests.inProcess].filter(notable)];
  return table([
    ["BASE", "REFERENCE", "CANDIDATE", "CONTROL", "TEST"],
    [...groups.map((runs) => [...new Set(runs.map(({ ending }) => ending))].join(" ") || "-"), "(how the runs ended)"],
    ...shown.map((id) => [...marks.map((runs) => runs.map((run) => run.get(id) ?? "none").join(" ") || "-"), id]),
  ]);
}

function marksOf({ tests }: Run): Map<string, string> {
  const words = { passed: "pass", failed: "FAIL", skipped: "skip" };
  return new Map(
    tests.map(({ id, outcome, declined, doubted }) => [
      id,
      words[outcome] + (declined || doubted ? "(untrusted)" : ""),
    ]),
  );
}
