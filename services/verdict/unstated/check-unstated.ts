import type { Workplace } from "../runner/pytest-runner.js";
import { ran, resultOf } from "../runner/result-of.js";
import { sideBySide } from "../runner/side-by-side.js";
import type { SessionResult } from "../runner/test-runner.js";
import type { Screened, Screening } from "../screening/screening.js";
import { survey } from "../screening/survey.js";
import { changedPaths } from "../tree/changed-paths.js";
import { fileAt } from "../tree/subtree.js";
import type { Tree } from "../tree/tree.js";
import { blames } from "./blames.js";
import { findSuspects, MOST_SUSPECTS, type Suspect, type Variant } from "./find-suspects.js";
import { mayIntroduce } from "./may-introduce.js";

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
export async function checkUnstated(
  screening: Screening,
  { tests, limits }: Screened,
  workplace: Workplace,
): Promise<void> {
  const { task, reference, runner, findings, progress } = screening;
  if (reference === undefined) return;
  const written = new Set(changedPaths(task.repo, reference));
  const fixed = new Map([...reference].filter(([path]) => written.has(path) && path.endsWith(".py")));
  if (!mayIntroduce(task, fixed)) return;

  progress.step("Screening: looking for requirements that the bug report does not state");
  const found = await findSuspects(task, fixed, workplace);
  if (found === undefined) return findings.add("UNSTATED_NOT_CHECKED", "The task's code could not be analysed.");
  if (found.untried > 0) {
    findings.add(
      "UNSTATED_NOT_CHECKED",
      `${MOST_SUSPECTS} names and texts were tried, and ${found.untried} more were not.`,
    );
  }

  const run = (variant: Variant): Promise<SessionResult> => {
    const mode = { kind: "recording", stopChattyTests: false } as const;
    const session = { code: varied(reference, variant), mode, only: tests.hidden, limits };
    return survey(runner, session, new Set(tests.hidden));
  };
  const sessions = await sideBySide(
    found.suspects.map(
      ({ files }) =>
        () =>
          run(files),
    ),
    progress,
  );
  const blamed = found.suspects.map((suspect, at) => {
    return { suspect, ids: testsBlaming(suspect, sessions[at] as SessionResult, tests.hidden) };
  });
  if (sessions.some(({ ending }) => ending === "time_limit")) {
    findings.add("UNSTATED_NOT_CHECKED", "A trial of the reference with another name or text ran out of time.");
  }
  if (blamed.every(({ ids }) => ids.length === 0)) return;

  // A test may fail for running without the repo's own, or for the layout of the code.
  const control = await run(found.control);
  for (const { suspect, ids } of blamed) {
    const sure = ids.filter((id) => resultOf(control, id).outcome === "passed");
    const shown = sure.find((id) => suspect.users.includes(functionOf(id))) ?? sure[0];
    if (shown !== undefined) findings.add("UNSTATED_REQUIREMENT", describe(suspect, sure), shown);
  }
}

function varied(reference: Tree, variant: Variant): Tree {
  const tree = new Map(reference);
  for (const [path, text] of Object.entries(variant)) {
    if (text === null) tree.delete(path);
    else tree.set(path, { ...fileAt(path, text)[1], kind: reference.get(path)?.kind ?? "file" });
  }
  return tree;
}

function testsBlaming(suspect: Suspect, session: SessionResult, hidden: readonly string[]): string[] {
  return hidden.filter((id) => {
    const { outcome, message } = resultOf(session, id);
    // A hang or a crash says nothing of a name, and nor do the tests that it kept from running.
    const concluded = session.ending === "completed" || (ran(session, id) && id !== session.interrupted);
    return concluded && outcome !== "passed" && blames(suspect, message);
  });
}

function functionOf(id: string): string {
  return id.replace(/\[.*/s, "").split("::").at(-1) ?? id;
}

function describe({ kind, thing, path }: Suspect, ids: readonly string[]): string {
  const others = new Set(ids.map((id) => id.replace(/\[.*/s, ""))).size - 1;
  const quoted = JSON.stringify(thing.length > 200 ? `${thing.slice(0, 200)}…` : thing);
  const more = others === 0 ? "it fails" : `it and ${others} more fail`;
  return (
    `It needs ${KINDS[kind]} ${quoted}, which the reference adds to ${path} and the bug report does not give. ` +
    `With another in its place, ${more}.`
  );
}
