import { resultOf } from "../runner/result-of.js";
import type { SessionResult } from "../runner/test-runner.js";
import type { Findings } from "./findings.js";
import { record } from "./rounds.js";
import { passedSoundly } from "./sort-tests.js";
import type { Rounds } from "./steady-tests.js";

/** Runs hidden tests in one process, to see what they do without the bridge. */
export type Diagnose = (tree: "base" | "reference", only: readonly string[]) => Promise<SessionResult>;

/** Every hidden test must pass on the reference. For each that does not, finds out whether the bridge is why. */
export async function checkOnReference(
  hidden: readonly string[],
  bridged: SessionResult,
  diagnose: Diagnose,
  findings: Findings,
): Promise<void> {
  const failing = hidden.filter((id) => !passedSoundly(bridged, id));
  if (failing.length === 0) return;
  if (bridged.ending === "time_limit" && failing.includes(bridged.interrupted ?? "")) {
    findings.add("REFERENCE_TOO_SLOW", "It did not end in time on the reference.", bridged.interrupted);
    return;
  }
  const alone = await diagnose("reference", failing);
  for (const id of failing) {
    if (passedSoundly(alone, id)) cannotCross(id, bridged, findings);
    else if (bridged.unloaded.has(id) && !id.includes("::"))
      findings.add("TESTS_DO_NOT_LOAD", resultOf(alone, id).message, id);
    else findings.add("REFERENCE_FAILS", `It fails on the reference.\n${resultOf(alone, id).message}`, id);
  }
}

/** Some hidden test must fail on the base every time, and the bridge must neither cause nor hide a failure. */
export async function checkOnBase(
  hidden: readonly string[],
  { base, reference }: Rounds,
  { diagnose, judgeBase }: { diagnose: Diagnose; judgeBase: (only: readonly string[]) => Promise<SessionResult> },
  findings: Findings,
): Promise<void> {
  const proven = reference.length > 0;
  const having = (wanted: string): string[] => hidden.filter((id) => record(base, "bridged", id) === wanted);
  const alone = await diagnose("base", hidden);
  const failsAlone = (id: string): boolean => alone.tests.get(id)?.outcome === "failed";

  const masked = having("always").filter(failsAlone);
  const fixed = proven && masked.length > 0 ? await diagnose("reference", masked) : undefined;
  for (const id of masked.filter((one) => fixed === undefined || passedSoundly(fixed, one))) {
    const message = `It sees the bug only in the process of the code under test.\n${resultOf(alone, id).message}`;
    findings.add("HIDDEN_TEST_CANNOT_CROSS", message, id);
  }

  // Without a reference, only this shows that a test could ever pass across the bridge.
  for (const id of proven ? [] : having("never")) {
    for (const { bridged } of base.slice(0, 1)) {
      if (passedSoundly(alone, id) || resultOf(bridged, id).uncrossable) cannotCross(id, bridged, findings);
    }
  }

  // A candidate is allowed less than a recording is, and what the judge does in its place must not mend the bug.
  const judged = await judgeBase(hidden);
  if (hidden.every((id) => passedSoundly(judged, id))) {
    for (const id of having("never")) findings.add("BASE_UNSTABLE", "It passed for a patch that changes nothing.", id);
  }

  const unsteady = having("sometimes");
  if (having("never").some((id) => !passedSoundly(alone, id))) {
    for (const id of unsteady)
      findings.add("HIDDEN_TEST_UNSTEADY_ON_BASE", "It fails in only some runs on the base.", id);
  } else if (unsteady.length > 0) {
    for (const id of unsteady) findings.add("BASE_UNSTABLE", "It fails in only some runs on the base.", id);
  } else if (!findings.hasError) {
    findings.add("HIDDEN_TESTS_PASS_ON_BASE", "Every hidden test passes without any fix.");
  }
}

function cannotCross(id: string, bridged: SessionResult, findings: Findings): void {
  const { uncrossable, message, remarks } = resultOf(bridged, id);
  const cause = uncrossable
    ? `${uncrossable}.`
    : `it passes only in the process of the code under test.\n${[...remarks, message].join("\n")}`;
  findings.add("HIDDEN_TEST_CANNOT_CROSS", `It cannot run black-box: ${cause}`, id);
}
