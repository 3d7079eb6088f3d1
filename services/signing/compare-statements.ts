import type { Statement } from "../../verifier-js/format/statement.js";

export interface Difference {
  readonly what: string;
  readonly receipt: string;
  readonly replay: string;
}

export interface Comparison {
  readonly result: "same" | "different" | "unsure";
  readonly differences: readonly Difference[];
}

/** These say that the replaying host is unfit, and nothing of the patch. */
const HOST_TROUBLE: readonly string[] = ["SANDBOX_FAULT", "CONTROL_FAILED"];

/** The service put a hold in place of the verdict that the runs gave, on grounds that a replay does not have. */
export function isOverruled(reason: string): boolean {
  return reason.startsWith("SECOND_CHECK_") || reason === "BELIEF_NOT_FACT";
}

/** Compares what must not depend on the host, the time or the version of fixbond. */
export function compareStatements(receipt: Statement, replay: Statement): Comparison {
  const { verdict, reason } = (isOverruled(receipt.predicate.reason) ? replay : receipt).predicate;
  const replayed = findings(replay);
  const differences = Object.entries(findings({ ...receipt, predicate: { ...receipt.predicate, verdict, reason } }))
    .map(([what, stated]) => ({ what, receipt: stated, replay: replayed[what] ?? "" }))
    .filter((one) => one.receipt !== one.replay);
  if (HOST_TROUBLE.includes(replay.predicate.reason)) return { result: "unsure", differences };
  return { result: differences.length === 0 ? "same" : "different", differences };
}

function findings({ predicate: { verdict, reason, candidate, counts } }: Statement): Record<string, string> {
  const tally = ({ passed, total }: typeof counts.hidden): string => `${passed} of ${total}`;
  // How far a run gets before it is stopped depends on the host's speed.
  const cutShort = reason === "TIME_LIMIT" || reason === "MEMORY_LIMIT" || reason === "CANDIDATE_UNSTABLE";
  const passes = {
    "hidden tests passed": counts.hidden,
    "regression tests passed": counts.regression,
    "in-process tests passed": counts.inProcess,
  };
  return {
    verdict,
    reason,
    "tree that ran": candidate.tree,
    ...Object.fromEntries(
      Object.entries(passes).map(([what, count]) => [what, cutShort ? "not compared" : tally(count)]),
    ),
  };
}
