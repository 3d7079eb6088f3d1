import { ran, resultOf } from "../runner/result-of.js";
import { sideBySide } from "../runner/side-by-side.js";
import type { Session, SessionResult } from "../runner/test-runner.js";
import type { Screened, Screening } from "../screening/screening.js";
import { SandboxFault } from "../screening/survey.js";
import type { Tree } from "../tree/tree.js";
import { blames } from "./blames.js";
import type { Suspect, Suspects, Variant } from "./find-suspects.js";

export interface Tried {
  readonly suspect: Suspect;
  /** The hidden tests that fail without the thing. */
  readonly needing: readonly string[];
  /** False if the trial says nothing of some test. */
  readonly complete: boolean;
}

/** Runs the hidden tests on each variant of the reference. */
export async function trySuspects(
  { suspects, control }: Suspects,
  reference: Tree,
  { tests: { hidden }, limits }: Screened,
  { runner, progress }: Screening,
): Promise<Tried[]> {
  const run = (variant: Variant): Promise<SessionResult> => {
    const mode: Session["mode"] = { kind: "recording", stopChattyTests: false };
    return runner.run({ code: varied(reference, variant), mode, only: hidden, limits });
  };
  const jobs = suspects.map((suspect) => async (): Promise<Tried> => {
    const session = await run(suspect.files);
    const needing = hidden.filter((id) => needs(suspect, session, id));
    return { suspect, needing, complete: session.ending === "completed" };
  });
  const tried = await sideBySide(jobs, progress);
  if (tried.every(({ needing, complete }) => complete && needing.length === 0)) return tried;

  // A test may fail for running without the repo's own, or for the layout of the code. Or the host may be at fault.
  const unchanged = await run(control);
  if (unchanged.ending === "sandbox_fault") throw new SandboxFault(unchanged.message);
  return tried.map(({ suspect, needing, complete }) => {
    const sure = needing.filter((id) => resultOf(unchanged, id).outcome === "passed");
    return { suspect, needing: sure, complete: complete && sure.length === needing.length };
  });
}

function varied(reference: Tree, variant: Variant): Tree {
  const tree = new Map(reference);
  for (const [path, text] of Object.entries(variant)) {
    if (text === null) tree.delete(path);
    else tree.set(path, { kind: reference.get(path)?.kind ?? "file", content: Buffer.from(text) });
  }
  return tree;
}

function needs(suspect: Suspect, session: SessionResult, id: string): boolean {
  const { outcome, message } = resultOf(session, id);
  // A hang or a crash says nothing of a name, and nor do the tests that it kept from running.
  const concluded = session.ending === "completed" || (ran(session, id) && id !== session.interrupted);
  return concluded && outcome !== "passed" && blames(suspect, message);
}
