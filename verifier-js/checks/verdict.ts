import { NO_TREE } from "../format/service-members.js";
import type { Predicate, Verdict } from "../format/statement.js";
import { Rejection } from "../rejection.js";
import { claimsTerms } from "./terms.js";

type Condition = (predicate: Predicate) => boolean;
type Group = "hidden" | "regression" | "inProcess";

const short =
  (...groups: Group[]): Condition =>
  ({ counts }) =>
    groups.some((group) => counts[group].passed < counts[group].total);

const admitted: Condition = ({ task }) => task.admitted;
const proven: Condition = ({ task }) => task.proven;
const judgeable: Condition = ({ task, counts }) => task.admitted && counts.hidden.total > 0;
const ran: Condition = (predicate) => judgeable(predicate) && predicate.counts.runs > 0;
const decisive: Condition = (predicate) => ran(predicate) && predicate.environment !== null;
const nothingRan: Condition = ({ counts, candidate }) => counts.runs === 0 && candidate.tree === NO_TREE;
const anyShort = short("hidden", "regression", "inProcess");

function not(condition: Condition): Condition {
  return (predicate) => !condition(predicate);
}

/** Every reason code, with its verdict and what a receipt that gives it must show. */
export const REASONS: Readonly<Record<string, readonly [Verdict, ...Condition[]]>> = {
  ALL_TESTS_PASSED: ["PASS", decisive, not(anyShort), proven],
  BUG_NOT_FIXED: ["FAIL", decisive, short("hidden")],
  REGRESSION: ["FAIL", decisive, short("regression", "inProcess")],
  CRASHED: ["FAIL", decisive, anyShort],
  TIME_LIMIT: ["FAIL", decisive, anyShort],
  MEMORY_LIMIT: ["FAIL", decisive, anyShort],
  NO_ACCEPTABLE_PATCH: ["FAIL", claimsTerms, judgeable, nothingRan],
  TASK_NOT_ADMITTED: ["INCONCLUSIVE", not(judgeable)],
  BASE_UNSTABLE: ["INCONCLUSIVE", not(admitted)],
  SANDBOX_FAULT: ["INCONCLUSIVE", judgeable],
  CONTROL_FAILED: ["INCONCLUSIVE", ran],
  CANDIDATE_UNSTABLE: ["INCONCLUSIVE", ran],
  COMPARISON_UNTRUSTED: ["INCONCLUSIVE", ran],
  TASK_UNPROVEN: ["INCONCLUSIVE", ran, not(anyShort), not(proven)],
  BELIEF_NOT_FACT: ["INCONCLUSIVE", ran],
  SECOND_CHECK_DISAGREED: ["INCONCLUSIVE", claimsTerms],
  SECOND_CHECK_UNSURE: ["INCONCLUSIVE", claimsTerms],
};

export function checkVerdict(predicate: Predicate): void {
  const { verdict, reason } = predicate;
  // Reasons are in upper case, so none names an inherited property.
  const rule = REASONS[reason];
  if (!rule) throw new Rejection("REASON_UNKNOWN", `The receipt gives the unknown reason ${reason}.`);
  const [expected, ...conditions] = rule;
  if (verdict !== expected) {
    const message = `The verdict is ${verdict}, but the reason ${reason} means ${expected}.`;
    throw new Rejection("VERDICT_CONTRADICTS_REASON", message);
  }
  if (![possible, ...conditions].every((holds) => holds(predicate))) {
    const message = `${verdict} for the reason ${reason} does not fit the receipt's own counts and task.`;
    throw new Rejection("VERDICT_CONTRADICTS_FACTS", message);
  }
}

function possible({ task, counts, candidate: { setAside } }: Predicate): boolean {
  const tallies = [counts.hidden, counts.regression, counts.inProcess];
  return (
    tallies.every(({ total, passed }) => passed <= (counts.runs === 0 ? 0 : total)) &&
    (task.admitted || !task.proven) &&
    setAside.paths.length <= setAside.total
  );
}
