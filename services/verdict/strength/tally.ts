import { HostError } from "../../../sandbox/host-error.js";
import { Refusal } from "../diagnostic.js";
import type { Findings } from "../screening/findings.js";
import { makeTextPatch } from "../task/authoring/make-patch.js";
import type { Tree } from "../tree/tree.js";
import type { Strength, Survivor } from "./strength.js";
import type { Study } from "./study.js";
import type { Attempt } from "./try-fixes.js";

/** Each survivor holds the whole reference, and all are kept in the seal. */
const LONGEST_PATCH = 100_000;

export interface Measured {
  readonly strength: Strength;
  readonly survivors: readonly Survivor[];
}

/** Counts the attempts, which are undefined if the budget ran out before any fix was derived. */
export function tally(
  study: Study,
  attempts: readonly Attempt[] | undefined,
  seconds: number,
  findings: Findings,
): Measured {
  const having = (...kinds: Attempt["outcome"]["kind"][]): Attempt[] =>
    attempts?.filter(({ outcome }) => kinds.includes(outcome.kind)) ?? [];
  const survivors = having("passed").map((attempt) => survivorOf(study.task.repo, attempt));
  const wrong = survivors.filter(({ evidence }) => evidence !== undefined);
  const caught = having("caught").length;
  const undecided = attempts ? having("undecided").length : 1;
  const tried = caught + wrong.length;

  if (wrong[0]) {
    const some = `${wrong.length} of ${tried} wrong fixes would get PASS`;
    findings.add("WEAK_TESTS", `${some}, such as one in which ${wrong[0].change}.\n${wrong[0].evidence}`);
  }
  if (undecided > 0) {
    const left = attempts
      ? `${undecided} of ${attempts.length} wrong fixes were not tried to the end`
      : "No wrong fix was tried";
    const suspects = having("undecided").filter(({ evidence }) => evidence !== undefined);
    const example = suspects[0]
      ? `\nThe hidden tests pass one in which ${suspects[0].fix.change}.\n${suspects[0].evidence}`
      : "";
    findings.add("STRENGTH_INCOMPLETE", `${left}: the budget of ${seconds} s ran out, or the host was busy.${example}`);
  }
  return {
    strength: { tried, caught, undecided, seconds },
    survivors: [...wrong, ...survivors.filter(({ evidence }) => evidence === undefined)],
  };
}

function survivorOf(repo: Tree, { fix, evidence }: Attempt): Survivor {
  const patch = patchOf(repo, fix.tree);
  // These quote the task's text, and a seal holds only what is well-formed.
  return {
    change: Buffer.from(fix.change).toString(),
    ...(evidence === undefined ? {} : { evidence: Buffer.from(evidence).toString() }),
    ...(patch === undefined || patch.length > LONGEST_PATCH ? {} : { patch }),
  };
}

function patchOf(repo: Tree, tree: Tree): string | undefined {
  try {
    return makeTextPatch(repo, tree);
  } catch (error) {
    if (error instanceof Refusal || (error instanceof HostError && error.code === "GIT_MISSING")) return undefined;
    throw error;
  }
}
