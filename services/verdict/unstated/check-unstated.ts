import type { Workplace } from "../runner/pytest-runner.js";
import type { Screened, Screening } from "../screening/screening.js";
import { changedPaths } from "../tree/changed-paths.js";
import { findSuspects, type Suspect } from "./find-suspects.js";
import { mayIntroduce } from "./may-introduce.js";
import { trySuspects } from "./try-suspects.js";

const KINDS: Record<Suspect["kind"], string> = {
  text: "words of the text",
  name: "the name",
  module: "the module",
  member: "the method or attribute",
  private: "the private attribute",
  keyword: "the keyword",
  import: "the import of",
};

/** Warns of each thing that only the reference introduces, that nothing states, and without which a hidden test fails. */
export async function checkUnstated(screening: Screening, screened: Screened, workplace: Workplace): Promise<void> {
  const { task, reference, findings, progress } = screening;
  if (reference === undefined) return;
  const written = new Set(changedPaths(task.repo, reference));
  const fixed = new Map([...reference].filter(([path]) => written.has(path) && path.endsWith(".py")));
  if (!mayIntroduce(task, fixed)) return;

  progress.step("Screening: looking for requirements that the bug report does not state");
  const found = await findSuspects(task, fixed, workplace);
  if (found === undefined) return findings.add("UNSTATED_NOT_CHECKED", "The task's code could not be analysed.");
  if (found.untried > 0) {
    const message = `${found.suspects.length} names and texts were tried, and ${found.untried} more were not.`;
    findings.add("UNSTATED_NOT_CHECKED", message);
  }

  for (const { suspect, needing, complete } of await trySuspects(found, reference, screened, screening)) {
    // A failed import fails every test of its file, so one that has the name itself is the one to show.
    const shown = needing.find((id) => suspect.users.includes(caseless(id).split("::").at(-1) ?? "")) ?? needing[0];
    if (shown !== undefined) findings.add("UNSTATED_REQUIREMENT", describe(suspect, needing), shown);
    else if (!complete)
      findings.add("UNSTATED_NOT_CHECKED", `No run could show whether a test needs ${nameOf(suspect)}.`);
  }
}

/** A test's id without the case of its table. */
function caseless(id: string): string {
  return id.replace(/(::[^[]*)\[.*/s, "$1");
}

function nameOf({ kind, thing }: Suspect): string {
  return `${KINDS[kind]} ${JSON.stringify(thing.length > 200 ? `${thing.slice(0, 200)}…` : thing)}`;
}

function describe(suspect: Suspect, needing: readonly string[]): string {
  const others = new Set(needing.map(caseless)).size - 1;
  return (
    `It needs ${nameOf(suspect)}, which the reference adds to ${suspect.path} and the bug report does not give. ` +
    `With another in its place, ${others === 0 ? "it fails" : `it and ${others} more fail`}.`
  );
}
