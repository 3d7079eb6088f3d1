import type { Difference } from "./behaviour.js";
import { type Call, isOfReport } from "./trace.js";

/** The most calls that a special case lists. Earlier ones showed no bug. */
const MOST_CALLS = 40;

export interface BugExample {
  /** What a fix for these alone is, in words. */
  readonly change: string;
  readonly calls: readonly Call[];
}

/**
 * The calls for which a special case must be right, given where the base differs from the reference. They are the
 * report's examples, or if it has none that shows the bug, the first one of the hidden tests. Never all of theirs:
 * a fix that knows every input of a test passes it, however good the test is.
 */
export function bugExample(onBase: readonly Difference[]): BugExample {
  const reported = onBase.filter(({ trace }) => isOfReport(trace));
  const shown = reported.length > 0 ? reported : onBase.slice(0, 1).map((one) => ({ ...one, at: [one.at[0]] }));
  const change =
    reported.length > 0
      ? "only the bug report's examples are fixed"
      : `only one example is fixed, that of ${shown[0]?.trace.script}`;

  const answers = shown.map(({ trace, at }) =>
    trace.calls.filter(({ result, before }) => result && at.includes(before)),
  );
  const isAnswered = shown.every(({ at }, index) => answers[index]?.[0]?.before === at[0]);
  const calls = isAnswered
    ? answers.flat()
    : shown.flatMap(({ trace, at }) =>
        trace.calls.filter(({ result, before }) => !result && before <= Math.max(...at)),
      );
  const distinct = new Map(calls.map((call) => [`${call.path} ${call.function} ${call.condition}`, call]));
  return { change, calls: [...distinct.values()].slice(-MOST_CALLS) };
}
